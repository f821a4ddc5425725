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

static Block assign_array(Scope *scope, const Statement *statement, const Expr *target, Sweep sweep,
                          const Expr *value, Sweep value_shape)
{
    Arena *arena = scope->arena;
    const Expr *array = whole_swept(scope, statement->head, target), *copy = NULL;
    const Expr *source = whole_swept(scope, statement->items, value);
    bool reshapes = array && array->symbol->allocatable &&
                    reallocation_of(scope, array, &value_shape, source).count > 0;
    Block block = NO_STATEMENTS;

    target = hoist_scalars(scope, target, &variable_of(target)->symbol);
    value = hoist_scalars(scope, value, &variable_of(target)->symbol);
    if (reshapes ? depends_on_allocation(array, value, &value_shape)
                 : overlaps(scope, target, value)) {
        copy = hoisted_copy(scope, &value_shape, value, &value);
        value_shape = array_shape(scope, copy);
    }
    if (reshapes)
        block = reallocation_of(scope, array, &value_shape, source);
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
