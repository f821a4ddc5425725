/* An array assignment reads all of its value before it stores any. It becomes one loop nest where
 * that gives the same result, and otherwise goes through a copy. */
#include "frontend/semantics/array/assign.h"

#include "frontend/semantics/array/allocate.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/reference.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

typedef struct {
    const Scope *scope;
    const Expr *target; /* an element */
    bool found;
} Overlap;

/* A read is harmless if it can meet the target only at the element being stored. */
static bool find_overlap(const Expr *expr, void *data)
{
    Overlap *overlap = data;
    const Expr *target = overlap->target;

    if (expr->kind != EXPR_ELEMENT || !may_share_storage(expr->symbol, target->symbol))
        return true;
    overlap->found |= expr->symbol != target->symbol;
    for (int i = 0; i < expr->count && !overlap->found; i++)
        overlap->found = varies_in_sweep(overlap->scope, target->operands[i]) &&
                         !expr_equal(expr->operands[i], target->operands[i]);
    return true;
}

static bool overlaps(const Scope *scope, const Expr *target, const Expr *value)
{
    Overlap overlap = {scope, target->kind == EXPR_SUBSTRING ? target->operands[0] : target, false};

    expr_walk(value, find_overlap, &overlap);
    return overlap.found;
}

/* Whether the allocatable array's shape is not the value's; NULL if it is sure to be. */
static const Expr *shapes_differ(Scope *scope, const Name *array, const Sweep *value)
{
    const Expr *differ = NULL;

    for (int i = 0; i < value->rank; i++) {
        const Expr *extent = array->allocation->extent[i];

        if (!expr_equal(extent, value->extents[i]))
            differ = expr_binary(
                scope->arena, OP_OR, differ ? differ : expr_logical(scope->arena, false),
                expr_binary(scope->arena, OP_NE, extent, not_negative(scope, value->extents[i])));
    }
    return differ;
}

/* Whether the value would change if the array got a new shape first. */
static bool depends_on_allocation(const Name *array, const Expr *value, const Sweep *shape)
{
    const Allocation *allocation = array->allocation;
    bool depends = expr_mentions(value, &array->symbol);

    for (int i = 0; i <= shape->rank; i++) {
        const Expr *part = i < shape->rank ? shape->extents[i] : value;

        for (int k = 0; k < allocation->rank; k++)
            depends |=
                expr_mentions(part, allocation->extent[k]->symbol) ||
                (allocation->has_lower_bounds && expr_mentions(part, allocation->lower[k]->symbol));
    }
    return depends;
}

/* A whole allocatable array takes the shape of its value, and the bounds of a whole array. */
static void reshape(Scope *scope, const Name *array, const Expr *differ, const Sweep *shape,
                    const Syntax *value, Block *block)
{
    Arena *arena = scope->arena;
    const Name *source = value->kind == SYNTAX_NAME ? scope_find(scope, value->text) : NULL;
    const Expr *lower[HIGHEST_RANK], *allocated = is_allocated(scope, array);

    for (int i = 0; source && i < shape->rank; i++)
        lower[i] = array_lower(scope, source, i, value->span);
    block_add(arena, block,
              stmt_if(arena, NULL, expr_binary(arena, OP_AND, allocated, differ),
                      block_of(arena, deallocation_of(scope, array)), NO_STATEMENTS));
    block_add(arena, block,
              stmt_if(arena, NULL, expr_unary(arena, OP_NOT, allocated),
                      allocation_of(scope, array, source ? lower : NULL, shape->extents),
                      NO_STATEMENTS));
}

static Block assign_array(Scope *scope, const Statement *statement, const Expr *target, Sweep sweep,
                          const Expr *value, Sweep value_shape)
{
    Arena *arena = scope->arena;
    const Name *array = variable_of(target), *copy = NULL;
    const Expr *differ = array->allocation && statement->head->kind == SYNTAX_NAME
                             ? shapes_differ(scope, array, &value_shape)
                             : NULL;
    Block block = NO_STATEMENTS;

    target = hoist_scalars(scope, target, &array->symbol);
    value = hoist_scalars(scope, value, &array->symbol);
    if (differ ? depends_on_allocation(array, value, &value_shape)
               : overlaps(scope, target, value)) {
        copy = hoisted_copy(scope, &value_shape, value, &value);
        value_shape.extents = copy->allocation->extent;
    }
    if (differ)
        reshape(scope, array, differ, &value_shape, statement->items, &block);
    block_add(arena, &block,
              sweep_loops(scope, &sweep, block_of(arena, stmt_assign(arena, NULL, target, value)),
                          statement->span));
    if (copy)
        block_add(arena, &block, deallocation_of(scope, copy));
    return block;
}

Block resolve_assignment(Scope *scope, const Statement *statement)
{
    Sweep sweep = {0}, value_shape = {0};

    scope->sweep = &sweep;
    const Expr *target = resolve_target(scope, statement->head);

    scope->sweep = sweep.rank > 0 ? &value_shape : NULL;
    const Expr *value = resolve_as(scope, statement->items, target->type);

    scope->sweep = &sweep;
    if (value_shape.rank > 0)
        sweep_join(scope, &value_shape, statement->items->span);
    scope->sweep = NULL;
    if (sweep.rank > 0)
        return assign_array(scope, statement, target, sweep, value, value_shape);
    return block_of(scope->arena, stmt_assign(scope->arena, NULL, target, value));
}
