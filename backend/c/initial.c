/* The initializers that DATA statements become. A long repeat is a range, `[0 ... 999] = 1.0`, and
 * a long run of zeros is left out. */
#include "backend/c/initial.h"

#include "backend/c/literal.h"
#include "backend/c/record.h"
#include "frontend/build.h"
#include "frontend/walk.h"

#include <inttypes.h>

enum { LONGEST_SPELLED_REPEAT = 4 };

static const Expr *literal_of(const Expr *value)
{
    value = expr_bare(value);
    return value->kind == EXPR_NAME ? literal_of(value->symbol->value) : value;
}

const char *c_initial_string(CWriter *writer, Type type, const Expr *value)
{
    value = literal_of(value);
    return c_string(writer, value->string.bytes, value->string.length,
                    type.length ? type_size(type) : value->string.length);
}

static const char *runs_text(CWriter *writer, const Symbol *variable, const GArray *runs);

static const char *structure_text(CWriter *writer, const Expr *structure)
{
    const GPtrArray *components = structure->type.record->components;
    g_autoptr(GPtrArray) items = g_ptr_array_new();

    for (guint i = 0; i < components->len; i++)
        if (structure->values[i] && structure->values[i]->len > 0)
            g_ptr_array_add(
                items,
                (void *)c_concat(writer, ".", c_component_name(writer, components->pdata[i]), " = ",
                                 runs_text(writer, components->pdata[i], structure->values[i])));
    return c_concat(writer, "{", items->len > 0 ? c_join(writer, items, ", ") : "0", "}");
}

const char *c_constant(CWriter *writer, Type type, const Expr *value)
{
    if (type.base == TYPE_DERIVED)
        return structure_text(writer, value);
    if (type.base == TYPE_CHARACTER)
        return c_initial_string(writer, type, value);
    return c_expr(writer, literal_of(value));
}

static bool is_zero(const Expr *value)
{
    value = literal_of(value);
    if (value->kind == EXPR_COMPLEX)
        return is_zero(value->operands[0]) && is_zero(value->operands[1]);
    return value->kind == EXPR_LOGICAL ? !value->logical : expr_is_zero(value);
}

static const char *runs_text(CWriter *writer, const Symbol *variable, const GArray *runs)
{
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    int64_t next = 0;

    if (variable->rank == 0)
        return c_constant(writer, variable->type, g_array_index(runs, Initializer, 0).value);
    for (guint i = 0; i < runs->len; i++) {
        Initializer run = g_array_index(runs, Initializer, i);
        const char *value = c_constant(writer, variable->type, run.value);

        if (run.count <= LONGEST_SPELLED_REPEAT) {
            for (int64_t k = 0; k < run.count; k++)
                g_ptr_array_add(items, (void *)(k > 0 || run.offset == next
                                                    ? value
                                                    : c_format(writer, "[%" PRId64 "] = %s",
                                                               run.offset, value)));
        } else if (is_zero(run.value)) {
            continue;
        } else {
            g_ptr_array_add(items, (void *)c_format(writer, "[%" PRId64 " ... %" PRId64 "] = %s",
                                                    run.offset, run.offset + run.count - 1, value));
        }
        next = run.offset + run.count;
    }
    return c_concat(writer, "{", items->len > 0 ? c_join(writer, items, ", ") : "0", "}");
}

const char *c_initial_value(CWriter *writer, const Symbol *variable)
{
    return runs_text(writer, variable, variable->initial);
}
