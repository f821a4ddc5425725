/* Constants of derived type: defaults, the components of PARAMETERs, and DATA for components. */
#include "frontend/semantics/object/value.h"

#include "frontend/part.h"
#include "frontend/semantics/fold.h"
#include "frontend/walk.h"

static GArray *default_runs(Scope *scope, const Symbol *symbol)
{
    const Record *record = symbol->type.record;

    if (symbol->initial || symbol_is_dynamic(symbol) || !record || !record->has_defaults ||
        symbol_elements(symbol) <= 0)
        return symbol->initial;
    GArray *runs = arena_array(scope->arena, sizeof(Initializer));

    return g_array_append_vals(
        runs, &(Initializer){0, symbol_elements(symbol), default_structure(scope, record)}, 1);
}

Expr *default_structure(Scope *scope, const Record *record)
{
    Expr *structure = expr_new(scope->arena, EXPR_STRUCTURE, record_type(record), 0, NULL);
    GArray **values = NEW_ARRAY(scope->arena, GArray *, record->components->len);

    for (guint i = 0; i < record->components->len; i++)
        values[i] = default_runs(scope, record->components->pdata[i]);
    structure->values = values;
    return structure;
}

/* Static storage starts as zeros, which leave every component unallocated. */
static bool has_values(const Record *record)
{
    for (guint i = 0; i < record->components->len; i++) {
        const Symbol *component = record->components->pdata[i];

        if (component->initial || (!symbol_is_dynamic(component) && component->type.record &&
                                   has_values(component->type.record)))
            return true;
    }
    return false;
}

void start_with_defaults(Scope *scope, Symbol *variable)
{
    if (variable->type.record && has_values(variable->type.record))
        variable->initial = default_runs(scope, variable);
}

/* ---- Reading ---- */

int64_t own_position(Scope *scope, const Expr *reference)
{
    const Symbol *symbol = reference->symbol;
    const Symbol *declared = symbol->part ? symbol->part->component : symbol;
    int64_t position = 0, lower = 0, upper = 0;
    Constant subscript;

    for (int i = reference->kind == EXPR_ELEMENT ? declared->rank : 0; i-- > 0;) {
        if (!expr_integer_value(declared->dimensions[i].lower, &lower) ||
            !expr_integer_value(declared->dimensions[i].upper, &upper) ||
            !evaluate_constant(scope, reference->operands[i], &subscript) ||
            subscript.integer < lower || subscript.integer > upper)
            return -1;
        position = position * (upper - lower + 1) + subscript.integer - lower;
    }
    return position;
}

static guint number_of(const Part *part)
{
    guint number = 0;

    g_ptr_array_find(part->of->type.record->components, part->component, &number);
    return number;
}

/* The last run to give it a value holds. */
static const Expr *starting_value(Scope *scope, const Expr *reference)
{
    const Part *part = reference->symbol->part;
    const Expr *parent = part ? starting_value(scope, expr_parent(scope->arena, reference)) : NULL;
    const GArray *runs = !part    ? reference->symbol->initial
                         : parent ? parent->values[number_of(part)]
                                  : NULL;
    int64_t position = runs ? own_position(scope, reference) : -1;

    for (guint i = position >= 0 ? runs->len : 0; i-- > 0;) {
        Initializer run = g_array_index(runs, Initializer, i);

        if (run.offset <= position && position < run.offset + run.count)
            return run.value;
    }
    return NULL;
}

const Expr *constant_part(Scope *scope, const Expr *expr)
{
    expr = expr_bare(expr);
    if (expr->kind == EXPR_STRUCTURE)
        return expr;
    if ((expr->kind != EXPR_NAME && expr->kind != EXPR_ELEMENT) ||
        expr->count < expr->symbol->rank || symbol_is_bound(expr->symbol) ||
        !name_of(expr->symbol)->parameter)
        return NULL;
    return starting_value(scope, expr);
}

/* ---- DATA ---- */

static GArray *with_run(Scope *scope, const GArray *runs, Initializer added)
{
    GArray *result = arena_array(scope->arena, sizeof added);
    int64_t end = added.offset + added.count;
    guint place = 0;

    for (guint i = 0; runs && i < runs->len; i++) {
        Initializer run = g_array_index(runs, Initializer, i);
        int64_t before = MIN(run.count, added.offset - run.offset);
        int64_t after = MIN(run.count, run.offset + run.count - end);

        if (before > 0)
            place =
                g_array_append_vals(result, &(Initializer){run.offset, before, run.value}, 1)->len;
        if (after > 0)
            g_array_append_vals(
                result, &(Initializer){run.offset + run.count - after, after, run.value}, 1);
    }
    return g_array_insert_vals(result, place, &added, 1);
}

void initialize_part(Scope *scope, const Expr *reference, Initializer run)
{
    Symbol *symbol = (Symbol *)reference->symbol;

    if (!symbol->part) {
        if (!symbol->initial)
            start_with_defaults(scope, symbol);
        if (!symbol->initial)
            symbol->initial = arena_array(scope->arena, sizeof run);
        g_array_append_val(symbol->initial, run);
        symbol->saved = true;
        return;
    }
    const Expr *parent = expr_parent(scope->arena, reference), *old = starting_value(scope, parent);
    Expr *structure = default_structure(scope, parent->type.record);
    GArray **values = (GArray **)structure->values;
    int64_t position = own_position(scope, parent);

    if (position < 0 || symbol_is_dynamic(parent->symbol))
        fail(scope, reference->span, "DATA needs constant subscripts within the bounds of %s",
             parent->symbol->name);
    for (guint i = 0; old && i < parent->type.record->components->len; i++)
        values[i] = old->values[i];
    values[number_of(symbol->part)] = with_run(scope, values[number_of(symbol->part)], run);
    initialize_part(scope, parent, (Initializer){position, 1, structure});
}
