/* Bounds and elements of declared and of allocatable arrays. */
#include "frontend/semantics/array/shape.h"

#include "frontend/part.h"
#include "frontend/semantics/expression.h"
#include "frontend/walk.h"

static const Expr *shape_variable(Scope *scope, const Name *array, const char *role, int dimension,
                                  Type type)
{
    Symbol *variable = scope_temporary(
        scope, arena_printf(scope->scratch, "%s_%s%d", array->symbol.name, role, dimension + 1),
        type);

    variable->saved = array->symbol.saved || (scope->save_all && !array->symbol.made);
    return expr_name(scope->arena, variable);
}

void make_allocatable(Scope *scope, Name *name, int rank, bool has_lower_bounds)
{
    Allocation *allocation = NEW(scope->scratch, Allocation);
    const Expr *one = expr_integer(scope->arena, scope->index, 1);
    const Expr **parts = NEW_ARRAY(scope->scratch, const Expr *, 3 * rank);

    *allocation = (Allocation){rank, parts, parts + rank, parts + 2 * rank, has_lower_bounds};
    for (int i = 0; i < rank; i++) {
        allocation->lower[i] =
            has_lower_bounds ? shape_variable(scope, name, "LOWER", i, scope->index) : one;
        allocation->extent[i] = shape_variable(scope, name, "EXTENT", i, scope->index);
        allocation->stride[i] = i > 0 ? shape_variable(scope, name, "STRIDE", i, LONG_TYPE) : one;
    }
    name->allocation = allocation;
    name->symbol.allocatable = true;
    name->symbol.rank = 1;
    name->symbol.dimensions =
        arena_copy(scope->arena, &(Dimension){.lower = one}, sizeof(Dimension));
}

bool array_is_contiguous(const Expr *array)
{
    return !symbol_stride(array->symbol, 0);
}

int array_rank(const Expr *array)
{
    const Name *name = name_of(array->symbol);

    return name->allocation ? name->allocation->rank : name->symbol.rank;
}

/* A declared bound has the value that it had on entry, so a copy is made then. */
static const Expr *on_entry(Scope *scope, const Name *array, const Expr *bound, Span span)
{
    if (!bound)
        fail(scope, span,
             array->inferred ? "declare the bounds of %s to use it whole, or give it subscripts"
                             : "the size of %s is '*', so it needs subscripts here",
             array->symbol.name);
    if (expr_is_integer_constant(bound))
        return converted(scope, bound, scope->index);
    for (int i = 0; i < scope->prologue.count; i++)
        if (expr_equal(scope->prologue.items[i]->assign.value,
                       converted(scope, bound, scope->index)))
            return scope->prologue.items[i]->assign.target;
    if (scope->declaring || scope->unit->fragment)
        return converted(scope, bound, scope->index);
    if (scope->unit->entries->len > 1)
        fail(scope, span,
             "with ENTRY statements, %s can be used whole only if its bounds are constant",
             array->symbol.name);
    Stmt *copy = stmt_set(scope->arena, NULL, scope_temporary(scope, "BOUND", scope->index), bound);

    copy->span = array->symbol.span;
    block_add(scope->arena, &scope->prologue, copy);
    return copy->assign.target;
}

const Expr *array_lower(Scope *scope, const Expr *whole, int dimension, Span span)
{
    const Name *array = name_of(whole->symbol);
    if (array->allocation)
        return array->allocation->lower[dimension];
    return on_entry(scope, array, array->symbol.dimensions[dimension].lower, span);
}

const Expr *array_upper(Scope *scope, const Expr *whole, int dimension, Span span)
{
    const Name *array = name_of(whole->symbol);
    const Allocation *allocation = array->allocation;

    if (allocation)
        return expr_binary(scope->arena, OP_ADD, allocation->extent[dimension],
                           expr_plus(scope->arena, allocation->lower[dimension], -1));
    return on_entry(scope, array, array->symbol.dimensions[dimension].upper, span);
}

const Expr *array_extent(Scope *scope, const Expr *whole, int dimension, Span span)
{
    const Name *array = name_of(whole->symbol);
    if (array->allocation)
        return array->allocation->extent[dimension];
    const Expr *below = expr_plus(scope->arena, array_lower(scope, whole, dimension, span), -1);

    return expr_binary(scope->arena, OP_SUBTRACT, array_upper(scope, whole, dimension, span),
                       below);
}

const Expr *array_element(Scope *scope, const Expr *whole, const Expr *const *subscripts, Span span)
{
    const Name *array = name_of(whole->symbol);
    Arena *arena = scope->arena;
    const Allocation *allocation = array->allocation;

    if (!allocation)
        return placed(expr_element(arena, &array->symbol, subscripts), span);
    const Expr *position = subscripts[0];

    if (allocation->has_lower_bounds)
        position =
            expr_plus(arena, expr_binary(arena, OP_SUBTRACT, position, allocation->lower[0]), 1);
    for (int i = 1; i < allocation->rank; i++) {
        const Expr *steps = expr_binary(arena, OP_SUBTRACT, subscripts[i], allocation->lower[i]);

        position = expr_binary(arena, OP_ADD, position,
                               expr_binary(arena, OP_MULTIPLY, steps, allocation->stride[i]));
    }
    return placed(expr_element(arena, &array->symbol, &position), span);
}

const Expr *whole_swept(Scope *scope, const Syntax *syntax, const Expr *element)
{
    while (element->kind == EXPR_CONVERT)
        element = element->operands[0];
    if ((syntax->kind != SYNTAX_NAME && syntax->kind != SYNTAX_COMPONENT) ||
        element->kind != EXPR_ELEMENT || symbol_own_rank(element->symbol) == 0)
        return NULL;
    return whole_array_of(scope->arena, element);
}

const Expr *not_negative(Scope *scope, const Expr *value)
{
    return expr_max(scope->arena, value, expr_integer(scope->arena, value->type, 0));
}
