/* Program units in C. A unit with ENTRY statements is one static function, which takes the dummies
 * of them all, and a small function for each entry. */
#include "backend/c/unit.h"

#include "backend/c/declare.h"
#include "backend/c/literal.h"
#include "backend/c/local.h"
#include "backend/c/names.h"
#include "backend/c/procedure.h"
#include "backend/c/record.h"
#include "backend/c/reference.h"
#include "backend/c/scope.h"
#include "backend/c/shape.h"
#include "backend/c/stmt.h"
#include "backend/c/storage.h"
#include "backend/c/usage.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/print.h"
#include "frontend/walk.h"

#include <string.h>

void c_register_unit(CWriter *writer, const Unit *unit)
{
    c_register_types(writer, unit);
    c_register_procedures(writer, unit);
    c_register_commons(writer, unit);
}

static const Entry *entry_at(const Unit *unit, guint index)
{
    return unit->entries->pdata[index];
}

static bool is_string(const Symbol *symbol)
{
    return symbol && symbol->type.base == TYPE_CHARACTER;
}

/* ---- Headings ---- */

/* Of Symbol: the entry's parameters in C, hidden ones included. */
static GPtrArray *parameters_of(CWriter *writer, const Entry *entry)
{
    GPtrArray *parameters = arena_list(writer->arena);

    if (c_result_is_argument(entry->result))
        g_ptr_array_add(parameters, (void *)entry_at(writer->routine->unit, 0)->result);
    if (is_string(entry->result))
        g_ptr_array_add(parameters, (void *)c_hidden_length(writer, entry->result));
    for (guint i = 0; i < entry->dummies->len; i++)
        if (entry->dummies->pdata[i])
            g_ptr_array_add(parameters, entry->dummies->pdata[i]);
    for (guint i = 0; i < entry->dummies->len; i++)
        if (c_has_hidden_length(entry, entry->dummies->pdata[i]))
            g_ptr_array_add(parameters, (void *)c_hidden_length(writer, entry->dummies->pdata[i]));
    return parameters;
}

static const char *parameter_text(CWriter *writer, const Symbol *symbol)
{
    const char *name = c_name(writer, symbol);

    if (c_bound_owner(writer, symbol))
        return c_concat(writer, "size_t ", name);
    if (symbol->by_value && is_string(symbol))
        return c_concat(writer, "char ", name, "_value");
    return c_concat(writer, c_dummy_type(writer, writer->routine->unit, symbol), name);
}

/* `first` is the text of any parameters that come before these. */
static const char *heading_of(CWriter *writer, const char *type, const char *name,
                              const char *first, const GPtrArray *parameters)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new();

    if (first)
        g_ptr_array_add(texts, (void *)first);
    for (guint i = 0; i < parameters->len; i++)
        g_ptr_array_add(texts, (void *)parameter_text(writer, parameters->pdata[i]));
    return c_concat(writer, c_declarator(writer, type, name), "(",
                    texts->len > 0 ? c_join(writer, texts, ", ") : "void", ")");
}

const char *c_heading(CWriter *writer, const Entry *entry)
{
    return heading_of(
        writer,
        c_concat(writer, writer->routine->unit->file_scope ? "static " : "", c_result_type(entry)),
        c_entry_name(writer, entry), NULL, parameters_of(writer, entry));
}

/* ---- Results ---- */

static bool has_alternate_returns(const Unit *unit)
{
    for (guint i = 0; i < unit->entries->len; i++)
        if (list_has(entry_at(unit, i)->dummies, NULL))
            return true;
    return false;
}

static bool results_differ(const Unit *unit)
{
    for (guint i = 1; i < unit->entries->len && unit->kind == UNIT_FUNCTION; i++)
        if (strcmp(c_result_type(entry_at(unit, i)), c_result_type(entry_at(unit, 0))) != 0)
            return true;
    return false;
}

/* That of the function that holds the unit's statements. */
static const char *body_type(const Unit *unit)
{
    if (has_alternate_returns(unit))
        return "int";
    return results_differ(unit) ? "void" : c_result_type(entry_at(unit, 0));
}

/* What that function returns, unless an alternate return is taken; or NULL. */
static const char *usual_result(CWriter *writer)
{
    const Unit *unit = writer->routine->unit;

    if (has_alternate_returns(unit))
        return writer->routine->alternate ? c_variable(writer, writer->routine->alternate) : "0";
    if (strcmp(body_type(unit), "void") == 0)
        return NULL;

    const Symbol *result = entry_at(unit, 0)->result;

    return symbol_is_dynamic(result) ? c_own_place(writer, result, true)
                                     : c_variable(writer, result);
}

void c_return_statement(CWriter *writer, const Expr *alternate)
{
    Routine *routine = writer->routine;

    if (!has_alternate_returns(routine->unit))
        alternate = NULL;
    if (routine->has_epilogue) {
        if (alternate)
            c_line(writer, "%s = %s;", c_variable(writer, routine->alternate),
                   c_expr(writer, alternate));
        c_line(writer, "goto finish;");
        routine->reaches_epilogue = true;
        return;
    }

    const char *value = alternate ? c_expr(writer, alternate) : usual_result(writer);

    c_line(writer, value ? "return %s;" : "return%s;", value ? value : "");
}

/* Whether there is more to do on the way out than to return. */
static bool needs_epilogue(CWriter *writer)
{
    const Unit *unit = writer->routine->unit;

    for (guint i = 0; i < unit->symbols->len; i++) {
        const Symbol *symbol = unit->symbols->pdata[i];

        if (symbol->kind == SYMBOL_VARIABLE && !symbol->dummy && !symbol->storage &&
            !symbol->result && use_of(writer->function->usage, symbol)->mentioned &&
            c_needs_release(writer, symbol, false))
            return true;
    }
    return results_differ(unit);
}

/* ---- Bodies ---- */

/* The names of the parameters that only a unit with several entries has. */
typedef struct {
    const char *function, *entry, *value, *size;
} Shared;

static void write_dispatch(CWriter *writer, const char *selector)
{
    const Unit *unit = writer->routine->unit;

    c_open(writer, "switch (%s)", selector);
    for (guint i = 1; i < unit->entries->len; i++) {
        c_label(writer, c_format(writer, "case %u", i), true);
        c_line(writer, "goto %s;", c_entry_label(writer, entry_at(unit, i)));
    }
    c_close(writer);
}

/* The last statement may return as the end of the function does: then it keeps only its label. */
static Block without_last_return(Arena *arena, Block body)
{
    const Stmt *last = body.count > 0 ? body.items[body.count - 1] : NULL;
    Block rest = NO_STATEMENTS;

    if (last && last->kind == STMT_CONTINUE && body.count > 1) {
        block_append(arena, &rest,
                     without_last_return(arena, block_slice(body, 0, body.count - 1)));
        block_add(arena, &rest, (Stmt *)last);
        return rest;
    }
    if (!last || last->kind != STMT_RETURN || last->value)
        return body;

    Stmt *end = arena_copy(arena, last, sizeof *last);

    end->kind = STMT_CONTINUE;
    block_append(arena, &rest, block_slice(body, 0, body.count - 1));
    block_add(arena, &rest, end);
    return rest;
}

/* An absent dummy is pointed at zeros, so that optimized loops may load it whatever they test. */
static void receive_optional(CWriter *writer, const Scope *scope, const Symbol *dummy)
{
    const Binding *presence = g_hash_table_lookup(scope->bound, dummy->presence);
    const Binding *binding = g_hash_table_lookup(scope->bound, dummy);
    const char *name = c_name(writer, dummy),
               *type = c_dummy_type(writer, writer->routine->unit, dummy);

    if (presence && presence->used)
        c_line(writer, "const bool %s = %s != NULL;", presence->name, name);
    if ((binding->used || binding->described) && dummy->kind == SYMBOL_VARIABLE &&
        (symbol_has_descriptor(dummy) || symbol_is_dynamic(dummy) ||
         (dummy->rank == 0 && !is_string(dummy))))
        c_line(writer, "%s = %s ? %s : &(%s){0};", name, name, name,
               g_strchomp(arena_strndup(writer->arena, type, strlen(type) - 1)));
}

/* What must precede even the declarations. */
static void prepend_receipt(CWriter *writer, const Scope *scope, const GPtrArray *parameters)
{
    GString *body = writer->function->text;
    g_autoptr(GString) receipt = g_string_new(NULL);

    writer->function->text = receipt;
    for (guint i = 0; i < parameters->len; i++) {
        const Symbol *parameter = parameters->pdata[i];
        const char *name = c_name(writer, parameter);

        if (c_may_be_absent(writer, parameter))
            receive_optional(writer, scope, parameter);
        else if (parameter->by_value && is_string(parameter))
            c_line(writer, "char *const %s = &%s_value;", name, name);
    }
    writer->function->text = g_string_prepend(body, receipt->str);
}

static void write_body(CWriter *writer, const GPtrArray *parameters, const Shared *shared)
{
    Routine *routine = writer->routine;
    const Unit *unit = routine->unit;

    writer->function->depth = 1;
    c_open_scope(writer, NULL);
    for (guint i = 0; i < parameters->len; i++) {
        const Symbol *parameter = parameters->pdata[i];

        c_bind_here(writer, parameter,
                    parameter->by_value && !is_string(parameter) ? HOME_VALUE : HOME_POINTER);
        if (parameter->presence)
            c_bind_here(writer, parameter->presence, HOME_DECLARED);
    }
    for (guint i = 1; i < unit->entries->len && is_string(entry_at(unit, 0)->result); i++)
        c_set_name(writer, entry_at(unit, i)->result, c_name(writer, entry_at(unit, 0)->result));
    routine->has_epilogue = needs_epilogue(writer);
    if (routine->has_epilogue && has_alternate_returns(unit))
        routine->alternate = c_made_symbol(writer, "alternate", INTEGER_TYPE);
    if (shared)
        write_dispatch(writer, shared->entry);
    c_block(writer, without_last_return(writer->arena, routine->plan->body));
    if (routine->reaches_epilogue)
        c_label(writer, "finish", false);
    if (shared && results_differ(unit))
        c_line(writer, "memcpy(%s, &%s, %s);", shared->value,
               c_overlay(writer, entry_at(unit, 0)->result->storage, true), shared->size);

    const char *result = usual_result(writer);

    const Scope *scope = writer->function->scope;

    c_close_scope(writer);
    prepend_receipt(writer, scope, parameters);
    if (result)
        c_line(writer, "return %s;", result);
    writer->function->depth = 0;
}

/* ---- Comments ---- */

static void write_unit_comment(CWriter *writer, const Unit *unit)
{
    g_autoptr(GString) text = g_string_new(unit->comments);

    g_string_append(
        text, unit->fragment
                  ? "\nA fragment's variables are its arguments. Arrays are stored by column.\n"
                  : "");
    for (guint i = 0; i < unit->symbols->len && unit->fragment; i++) {
        const Symbol *array = unit->symbols->pdata[i];

        for (int k = 0; k < array->rank && array->dummy; k++) {
            Dimension dimension = array->dimensions[k];

            g_string_append_printf(text, "%s%s%s:%s%s", k > 0 ? "" : array->name,
                                   k > 0 ? ", " : "(", fortran_expr(writer->arena, dimension.lower),
                                   dimension.upper ? fortran_expr(writer->arena, dimension.upper)
                                                   : "*",
                                   k + 1 < array->rank ? "" : ")\n");
        }
    }
    c_source_comment(writer, text->str);
}

/* ---- Functions ---- */

static void write_function(CWriter *writer, const char *heading, const char *body)
{
    writer->function->marked = (Span){0};
    c_line(writer, "%s", heading);
    g_string_append_printf(writer->function->text, "{\n%s}\n", body);
}

static void write_entry(CWriter *writer, guint index, const GPtrArray *all, const Shared *shared)
{
    const Unit *unit = writer->routine->unit;
    const Entry *entry = entry_at(unit, index);
    const GPtrArray *own = parameters_of(writer, entry);
    const char *type = c_result_type(entry), *arguments = c_format(writer, "%u", index);

    if (results_differ(unit))
        arguments = c_format(writer, "%u, &%s, sizeof %s", index, shared->value, shared->value);
    for (guint i = 0; i < all->len; i++)
        arguments = c_concat(writer, arguments, ", ",
                             list_has(own, all->pdata[i])           ? c_name(writer, all->pdata[i])
                             : c_bound_owner(writer, all->pdata[i]) ? "0"
                                                                    : "NULL");
    writer->function->span = entry->span;
    c_blank_line(writer);
    c_line(writer, "%s", c_heading(writer, entry));
    c_open(writer, "%s", "");
    if (results_differ(unit)) {
        c_line(writer, "%s %s;", type, shared->value);
        c_blank_line(writer);
        c_line(writer, "%s(%s);", shared->function, arguments);
        c_line(writer, "return %s;", shared->value);
    } else {
        c_line(writer, "%s%s(%s);", strcmp(type, "void") == 0 ? "" : "return ", shared->function,
               arguments);
    }
    c_close(writer);
}

static void write_main(CWriter *writer)
{
    c_blank_line(writer);
    c_line(writer, "int main(int argc, char **argv)");
    c_open(writer, "%s", "");
    c_line(writer, "fortran_start(argc, argv);");
    if (writer->options.fpe_traps)
        c_line(writer, "fortran_trap(%d);", writer->options.fpe_traps);
    if (writer->options.byte_order)
        c_line(writer, "fortran_byte_order(%d);", writer->options.byte_order);
    if (writer->options.record_marker)
        c_line(writer, "fortran_record_marker(%d);", writer->options.record_marker);
    c_line(writer, "MAIN__();");
    c_line(writer, "return 0;");
    c_close(writer);
}

static void begin_routine(CWriter *writer, const UnitPlan *plan)
{
    Arena *arena = writer->arena;

    writer->routine = NEW(arena, Routine);
    *writer->routine = (Routine){
        .unit = plan->unit,
        .plan = plan,
        .taken = arena_text_map(arena),
        .names = arena_map(arena),
        .shapes = arena_map(arena),
        .bounds = arena_map(arena),
        .macros = arena_list(arena),
        .pools = arena_text_map(arena),
        .lenders = arena_text_map(arena),
        .strides = arena_list(arena),
        .made = arena_map(arena),
        .outlined = arena_map(arena),
        .remarks = arena_map(arena),
        .formats = arena_map(arena),
        .statics = arena_string(arena),
        .fast_forms = arena_string(arena),
    };
    for (guint i = 0; plan->remarks && i < plan->remarks->len; i++) {
        Remark *remark = plan->remarks->pdata[i];

        g_hash_table_insert(writer->routine->remarks, (void *)remark->loop, remark);
    }
    for (guint i = 0; i < plan->unit->formats->len; i++) {
        Format *format = plan->unit->formats->pdata[i];

        g_hash_table_insert(writer->routine->formats, GINT_TO_POINTER(format->label), format);
    }
    writer->function = c_function_new(writer, NULL);
    writer->function->usage = usage_of(writer, plan->body);
    c_name_symbols(writer);
}

static void append_section(CWriter *writer, const char *text)
{
    if (text[0]) {
        c_blank_line(writer);
        g_string_append(writer->function->text, text);
    }
}

static void write_macros(CWriter *writer, bool define)
{
    const Routine *routine = writer->routine;

    if (routine->macros->len > 0)
        c_blank_line(writer);
    for (guint i = 0; i < routine->macros->len; i++) {
        const Macro *macro = routine->macros->pdata[i];

        c_line(writer, "#%s %s%s", define ? "define" : "undef", macro->name,
               define ? macro->definition : "");
    }
}

/* What the unit's body turned out to need before it. */
static void write_prelude(CWriter *writer)
{
    const Routine *routine = writer->routine;

    write_macros(writer, true);
    append_section(writer, routine->statics->str);
    append_section(writer, routine->fast_forms->str);
    append_section(writer, routine->fence ? "END_AS_WRITTEN\n" : "");
    write_unit_comment(writer, routine->unit);
}

static Shared *name_shared(CWriter *writer, const Unit *unit)
{
    Shared *shared = NEW(writer->arena, Shared);

    shared->function =
        c_static_name(writer, c_concat(writer, c_lower(writer, unit->name), "_entries"));
    shared->entry = c_unit_name(writer, "entry");
    shared->value = c_unit_name(writer, "result");
    shared->size = c_unit_name(writer, "result_size");
    return shared;
}

static const char *body_heading(CWriter *writer, const GPtrArray *parameters, const Shared *shared)
{
    const Unit *unit = writer->routine->unit;
    const char *first = shared ? c_concat(writer, "int ", shared->entry) : NULL;

    /* Inlined, it could use instructions before main has seen that the processor has them. */
    if (unit->kind == UNIT_PROGRAM)
        return "__attribute__((noinline)) static void MAIN__(void)";
    if (!shared)
        return c_heading(writer, entry_at(unit, 0));
    if (results_differ(unit))
        first = c_format(writer, "%s, void *%s, size_t %s", first, shared->value, shared->size);
    return heading_of(writer, c_concat(writer, "static ", body_type(unit)), shared->function, first,
                      parameters);
}

void c_write_unit(CWriter *writer, const UnitPlan *plan, GString *out)
{
    const Unit *unit = plan->unit;
    g_autoptr(GString) body = g_string_new(NULL);

    begin_routine(writer, plan);
    writer->function->text = out;
    if ((unit->kind == UNIT_MODULE || unit->kind == UNIT_BLOCK_DATA) && !c_is_external(unit)) {
        write_unit_comment(writer, unit);
        return;
    }

    const Shared *shared = unit->entries->len > 1 ? name_shared(writer, unit) : NULL;
    GPtrArray *parameters = arena_list(writer->arena);

    for (guint i = 0; i < unit->entries->len; i++)
        list_include_all(parameters, parameters_of(writer, entry_at(unit, i)));
    writer->function->text = body;
    write_body(writer, parameters, shared);
    writer->function->text = out;
    writer->function->span = unit->span;
    write_prelude(writer);
    write_function(writer, body_heading(writer, parameters, shared), body->str);
    for (guint i = 0; i < unit->entries->len && shared; i++)
        write_entry(writer, i, parameters, shared);
    write_macros(writer, false);
    if (unit->kind == UNIT_PROGRAM)
        write_main(writer);
}
