/* Objects of derived type: their components, constructors and assignment. */
#include "frontend/semantics/object/structure.h"

#include "frontend/part.h"
#include "frontend/semantics/array/allocate.h"
#include "frontend/semantics/array/assign.h"
#include "frontend/semantics/array/loops.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/data.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/object/pointer.h"
#include "frontend/semantics/object/record.h"
#include "frontend/semantics/object/value.h"
#include "frontend/semantics/types.h"

#include <string.h>

const Expr *resolve_component(Scope *scope, const Syntax *syntax, bool subscripted)
{
    const Expr *parent = resolve(scope, syntax->first);

    if (!parent->type.record &&
        g_strv_contains((const char *[]){"KIND", "LEN", NULL}, syntax->text))
        refuse(scope, syntax->span, "%KIND and %LEN");
    if (parent->type.base == TYPE_COMPLEX)
        refuse(scope, syntax->span, "%RE and %IM");
    if (!parent->type.record)
        fail(scope, syntax->first->span, "this is %s, which has no components",
             type_name(scope, parent->type));
    if (!variable_of(parent))
        fail(scope, syntax->first->span, "only a variable or a PARAMETER can be followed by '%%'");
    const Symbol *component =
        find_component(scope, parent->type.record, syntax->text, syntax->span);

    if (scope->sweep && varies_in_sweep(scope, parent)) {
        if (symbol_is_dynamic(component) || (component->rank > 0 && !subscripted))
            fail(scope, syntax->span, "%s is %s, so the structure before it must be a scalar",
                 component->name,
                 component->pointer       ? "a POINTER"
                 : component->allocatable ? "ALLOCATABLE"
                                          : "an array");
        scope->sweep->scattered = true;
    }
    return placed(expr_component(scope->arena, parent, component), syntax->span);
}

/* ---- Constructors ---- */

/* For each component, its value; or NULL. */
static const Syntax **given_values(Scope *scope, const Record *record, const Syntax *arguments,
                                   Span span)
{
    GPtrArray *components = record->components;
    const Syntax **values = NEW_ARRAY(scope->scratch, const Syntax *, components->len);
    guint position = 0;

    for (const Syntax *given = arguments; given; given = given->next, position++) {
        bool has_keyword = given->kind == SYNTAX_KEYWORD;

        if (has_keyword)
            g_ptr_array_find(components, find_component(scope, record, given->text, given->span),
                             &position);
        if (position >= components->len)
            fail(scope, given->span, "%s has only %u component%s", record->name, components->len,
                 components->len == 1 ? "" : "s");
        const char *spelling = ((const Symbol *)components->pdata[position])->name;

        if (values[position])
            fail(scope, given->span, "%s already has a value", spelling);
        find_component(scope, record, spelling, given->span);
        Syntax *value =
            arena_copy(scope->scratch, has_keyword ? given->first : given, sizeof *given);

        value->next = NULL;
        values[position] = value;
    }
    for (guint i = 0; i < components->len; i++) {
        const Name *component = components->pdata[i];
        const Record *inner = component->symbol.type.record;

        if (!values[i] && !component->initializer && !component->symbol.allocatable &&
            !(inner && inner->has_defaults && !component->symbol.pointer))
            fail(scope, span, "the component %s needs a value, since it has no default",
                 component->symbol.name);
    }
    return values;
}

static const Expr *constant_structure(Scope *scope, const Record *record, const Syntax **values)
{
    Expr *structure = default_structure(scope, record);

    for (guint i = 0; i < record->components->len; i++) {
        if (!values[i])
            continue;
        Name *holder = arena_copy(scope->scratch, record->components->pdata[i], sizeof(Name));

        holder->initializer = values[i];
        holder->symbol.initial = NULL;
        holder->filled = 0;
        if (symbol_is_dynamic(&holder->symbol) && !is_null_syntax(scope, values[i]))
            fail(scope, values[i]->span, "in a constant, %s can only be NULL()",
                 holder->symbol.name);
        if (!symbol_is_dynamic(&holder->symbol))
            initialize_from_declaration(scope, holder);
        ((GArray **)structure->values)[i] = holder->symbol.initial;
    }
    return structure;
}

/* The ALLOCATABLE variable that it is; else NULL. */
static const Expr *allocatable_meant(Scope *scope, const Syntax *syntax)
{
    if (syntax->kind != SYNTAX_NAME && syntax->kind != SYNTAX_COMPONENT)
        return NULL;
    Sweep sweep = {0};
    Frame outer = frame_open(scope);

    scope->sweep = &sweep;
    const Expr *value = resolve_data(scope, syntax);

    scope->sweep = NULL;
    return frame_is_empty(frame_close(scope, outer)) && variable_of(value) &&
                   value->symbol->allocatable
               ? value
               : NULL;
}

static void fill_component(Scope *scope, Name *structure, const Symbol *component,
                           const Syntax *value, Span span)
{
    Syntax target = {SYNTAX_COMPONENT, .span = span, .text = component->name,
                     .first = syntax_of_name(scope, structure, span)};
    Statement statement = {.span = span, .head = &target, .items = (Syntax *)value};

    if (component->allocatable) {
        const Expr *whole = expr_name(scope->arena, &structure->symbol);

        hoist(scope, deallocation_of(scope, expr_component(scope->arena, whole, component)), span);
    }
    if (!value || (component->allocatable && is_null_syntax(scope, value)))
        return;
    const Expr *source = component->allocatable ? allocatable_meant(scope, value) : NULL;
    Block block = (component->pointer ? resolve_pointing : resolve_assignment)(scope, &statement);

    hoist_all(scope, block_under(scope, source ? is_allocated(scope, source) : NULL, block), span);
}

const Expr *resolve_structure(Scope *scope, const Record *record, const Syntax *arguments,
                              Span span)
{
    const Syntax **values = given_values(scope, record, arguments, span);
    Sweep *sweep = scope->sweep;
    Destination *destination = scope->destination;
    const Expr *structure = NULL;

    scope->sweep = NULL;
    if (scope->declaring || !scope->may_hoist) {
        structure = constant_structure(scope, record, values);
    } else {
        Symbol *temporary = scope_temporary(
            scope, arena_printf(scope->scratch, "NEW_%s", record->name), record_type(record));

        for (guint i = 0; i < record->components->len; i++)
            fill_component(scope, name_of(temporary), record->components->pdata[i], values[i],
                           span);
        structure = expr_name(scope->arena, temporary);
    }
    scope->sweep = sweep;
    scope->destination = destination;
    return placed(structure, span);
}

/* ---- Input and output ---- */

static const Expr *each_element(Scope *scope, const Expr *array)
{
    Arena *arena = scope->arena;
    const Expr *indices[HIGHEST_RANK];
    GPtrArray *items = arena_list(scope->scratch);
    int rank = array_rank(array);

    for (int i = 0; i < rank; i++)
        indices[i] = expr_name(arena, scope_temporary(scope, "ITEM", scope->index));
    const Expr *element = array_element(scope, array, indices, array->span);

    if (element->type.record)
        add_io_components(scope, element, items);
    else
        g_ptr_array_add(items, (void *)element);
    for (int i = 0; i < rank; i++) {
        Loop loop = {.variable = indices[i]->symbol,
                     .first = array_lower(scope, array, i, array->span),
                     .last = array_upper(scope, array, i, array->span),
                     .step = index_literal(scope, 1)};

        element = i == 0
                      ? implied_do_expr(scope, &loop, (int)items->len, (const Expr **)items->pdata)
                      : implied_do_expr(scope, &loop, 1, &element);
    }
    return element;
}

void add_io_components(Scope *scope, const Expr *structure, GPtrArray *items)
{
    const Record *record = structure->type.record;

    structure = expr_bare(structure);
    if (!variable_of(structure))
        structure = hoisted_value(scope, "ITEM", structure);
    for (guint i = 0; i < record->components->len; i++) {
        const Symbol *component = record->components->pdata[i];
        const Expr *item = expr_component(scope->arena, structure, component);

        if (symbol_is_dynamic(component))
            fail(scope, structure->span,
                 "%s cannot be read or written whole: its component %s is %s", record->name,
                 component->name, component->pointer ? "a POINTER" : "ALLOCATABLE");
        if (component->rank > 0 && (item->kind == EXPR_WHOLE || item->type.record))
            g_ptr_array_add(items, (void *)each_element(scope, item));
        else if (item->type.record)
            add_io_components(scope, item, items);
        else
            g_ptr_array_add(items, (void *)item);
    }
}

/* ---- Assignment ---- */

/* A result that was only just put in a temporary goes straight to the target, and is not copied. */
static const Expr *without_temporary(Scope *scope, const Expr *value)
{
    Block *hoisted = &scope->hoisted;
    const Stmt *last = hoisted->count > 0 ? hoisted->items[hoisted->count - 1] : NULL;

    if (!type_owns_memory(value->type) || value->kind != EXPR_NAME || !value->symbol->made ||
        !last || last->kind != STMT_ASSIGN || !expr_equal(last->assign.target, value))
        return value;
    hoisted->count--;
    return last->assign.value;
}

Block scalar_assignment(Scope *scope, const Expr *target, const Expr *value)
{
    Block block = NO_STATEMENTS;

    if (target->kind != EXPR_SUBSTRING && target->symbol->allocatable &&
        !target->symbol->deferred_length && symbol_own_rank(target->symbol) == 0)
        block = block_under(scope, expr_unary(scope->arena, OP_NOT, is_allocated(scope, target)),
                            allocation_of(scope, target, NULL, NULL));
    else
        value = without_temporary(scope, value);
    block_append(scope->arena, &block, block_assigning(scope, target, value));
    return block;
}
