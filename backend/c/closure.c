/* C has no closures, so the hidden arguments of an internal procedure that is passed on wait in a
 * static structure, where a function without them finds them:
 *
 *     integrate_((solve_f_host = (struct solve_f_host){&scale}, solve_f_alone), &total); */
#include "backend/c/closure.h"

#include "backend/c/names.h"
#include "backend/c/record.h"

/* Which of the C function's parameters are hidden: the last of its dummies, and of its lengths. */
static bool is_hidden(const Procedure *procedure, guint position, guint values, guint lengths)
{
    const GPtrArray *dummies = procedure->entry->dummies;
    guint count = procedure->signature.parameters->len, end = count;

    for (guint i = 0; i < dummies->len; i++)
        end -= c_has_hidden_length(procedure->entry, dummies->pdata[i]);
    return position >= count - lengths || (position < end && position >= end - values);
}

static void write_closure(CWriter *writer, Procedure *procedure, guint values, guint lengths)
{
    const GPtrArray *types = procedure->signature.parameters;
    g_autoptr(GPtrArray) own = g_ptr_array_new(), arguments = g_ptr_array_new();
    const char *host = procedure->host;
    Function *outer = writer->function;

    writer->function = c_function_new(writer, writer->routine->statics);
    c_blank_line(writer);
    c_open(writer, "static struct %s", host);
    for (guint i = 0; i < types->len; i++) {
        const char *name = c_format(writer, "argument%u", i + 1);
        bool hidden = is_hidden(procedure, i, values, lengths);

        if (hidden)
            c_line(writer, "%s;", c_declarator(writer, types->pdata[i], name));
        else
            g_ptr_array_add(own, (void *)c_declarator(writer, types->pdata[i], name));
        g_ptr_array_add(arguments, (void *)(hidden ? c_concat(writer, host, ".", name) : name));
    }
    c_close_with(writer, c_concat(writer, " ", host, ";"));
    c_blank_line(writer);
    c_line(
        writer, "static %s",
        c_signature_text(writer, (Signature){procedure->signature.result, own}, procedure->alone));
    c_open(writer, "%s", "");
    c_line(writer, "%s%s(%s);", g_str_equal(procedure->signature.result, "void") ? "" : "return ",
           procedure->name, c_join(writer, arguments, ", "));
    c_close(writer);
    writer->function = outer;
}

const char *c_closure(CWriter *writer, Procedure *procedure, const GPtrArray *values,
                      const GPtrArray *lengths)
{
    c_complete_signature(writer, procedure);
    if (!procedure->alone) {
        procedure->alone =
            c_keep(writer, c_static_name(writer, c_concat(writer, procedure->name, "_alone")));
        procedure->host =
            c_keep(writer, c_static_name(writer, c_concat(writer, procedure->name, "_host")));
        write_closure(writer, procedure, values->len, lengths->len);
    }
    return c_format(writer, "(%s = (struct %s){(void *)%s%s%s}, %s)", procedure->host,
                    procedure->host, c_join(writer, values, ", (void *)"),
                    lengths->len > 0 ? ", " : "", c_join(writer, lengths, ", "), procedure->alone);
}
