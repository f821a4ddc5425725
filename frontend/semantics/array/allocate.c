/* Allocating and releasing: for temporaries, and for assignments that change a shape. */
#include "frontend/semantics/array/allocate.h"

#include "frontend/part.h"
#include "frontend/semantics/array/block.h"
#include "frontend/semantics/array/linear.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/object/pointer.h"

const Expr *is_allocated(Scope *scope, const Expr *object)
{
    const Expr *whole = expr_whole(scope->arena, object);

    return expr_convert(scope->arena, scope->logical,
                        expr_intrinsic(scope->arena, INTRINSIC_ALLOCATED, LOGICAL_TYPE, 1, &whole));
}

static Block allocation_with(Scope *scope, const Expr *object, const Expr *const *lower,
                             const Expr *const *extents, const Expr *length)
{
    const Expr *operands[2 + 2 * HIGHEST_RANK] = {expr_whole(scope->arena, object)};
    int count = 1;

    for (int i = 0; i < symbol_own_rank(object->symbol); i++) {
        const Expr *first = operands[count++] = lower ? lower[i] : index_literal(scope, 1);

        operands[count++] = sum_of(scope, extents[i], expr_plus(scope->arena, first, -1));
    }
    if (object->symbol->deferred_length)
        operands[count++] = not_negative(scope, length);
    return block_of(scope->arena, memory_statement(scope, INTRINSIC_ALLOCATE, count, operands));
}

Block allocation_of(Scope *scope, const Expr *object, const Expr *const *lower,
                    const Expr *const *extents)
{
    return allocation_with(scope, object, lower, extents, name_of(object->symbol)->room);
}

Stmt *deallocation_of(Scope *scope, const Expr *object)
{
    return memory_statement(scope, INTRINSIC_DEALLOCATE, 1,
                            (const Expr *[]){expr_whole(scope->arena, object)});
}

/* ---- Temporaries ---- */

static Symbol *dynamic_temporary(Scope *scope, const char *stem, Type type)
{
    Symbol *symbol = scope_temporary(scope, stem, type);

    if (type_size(type) < 0) {
        name_of(symbol)->room = type.length;
        symbol->type.length = NULL;
        symbol_defer_length(scope->arena, symbol);
    }
    return symbol;
}

const Expr *allocatable_temporary(Scope *scope, const char *stem, Type type, int rank)
{
    Symbol *symbol = dynamic_temporary(scope, stem, type);
    Dimension from_one[HIGHEST_RANK];

    for (int i = 0; i < rank; i++)
        from_one[i] = (Dimension){.lower = index_literal(scope, 1)};
    symbol->allocatable = true;
    symbol_describe(scope->arena, symbol, rank, from_one, scope->index);
    return expr_name(scope->arena, symbol);
}

const Expr *temporary_like(Scope *scope, const char *stem, const Symbol *model)
{
    Symbol *symbol = dynamic_temporary(scope, stem, model->type);

    if (model->rank == 0 && symbol->deferred_length != model->deferred_length)
        refuse(scope, model->span,
               "POINTER and ALLOCATABLE results whose length is neither constant nor deferred");
    symbol->allocatable = model->allocatable;
    symbol->pointer = model->pointer;
    symbol->contiguous = model->contiguous;
    symbol_describe(scope->arena, symbol, model->rank, NULL, scope->index);
    return expr_name(scope->arena, symbol);
}

/* ---- Assignments ---- */

Sweep array_shape(Scope *scope, const Expr *array)
{
    const Expr *extents[HIGHEST_RANK];

    for (int i = 0; i < array_rank(array); i++)
        extents[i] = array_extent(scope, array, i, array->span);
    return sweep_of(scope, array_rank(array), extents);
}

static const Expr *or_differs(Scope *scope, const Expr *so_far, const Expr *own, const Expr *wanted)
{
    Arena *arena = scope->arena;

    return same_value(own, wanted)
               ? so_far
               : expr_binary(arena, OP_OR, so_far,
                             expr_binary(arena, OP_NE, own, not_negative(scope, wanted)));
}

Block reallocation_of(Scope *scope, const Expr *array, const Sweep *shape, const Expr *source,
                      const Expr *length)
{
    Arena *arena = scope->arena;
    const Expr *lower[HIGHEST_RANK] = {0}, *allocated = is_allocated(scope, array);
    const Expr *differ = expr_logical(arena, false);

    for (int i = 0; i < shape->rank; i++) {
        differ = or_differs(scope, differ, array_extent(scope, array, i, array->span),
                            shape->extents[i]);
        lower[i] = source ? array_lower(scope, source, i, source->span) : NULL;
    }
    if (array->symbol->deferred_length)
        differ =
            or_differs(scope, differ, expr_bound(arena, array, PART_LENGTH, 0, LONG_TYPE), length);
    if (differ->kind == EXPR_LOGICAL)
        return NO_STATEMENTS;
    Block block = block_under(scope, expr_binary(arena, OP_AND, allocated, differ),
                              block_of(arena, deallocation_of(scope, array)));

    block_append(
        arena, &block,
        block_under(scope, expr_unary(arena, OP_NOT, allocated),
                    allocation_with(scope, array, source ? lower : NULL, shape->extents, length)));
    return block;
}

static bool find_dependence(const Expr *expr, void *data)
{
    const Symbol **array = data;

    if (*array && expr_is_reference(expr) &&
        (symbol_is_within(expr->symbol, *array) ||
         (symbol_may_be_target(*array) && symbol_is_through_pointer(expr->symbol))))
        *array = NULL;
    return true;
}

bool depends_on_allocation(const Expr *array, const Expr *value, const Sweep *shape)
{
    const Symbol *unseen = array->symbol;

    expr_walk(value, find_dependence, &unseen);
    for (int i = 0; i < shape->rank; i++)
        expr_walk(shape->extents[i], find_dependence, &unseen);
    return !unseen;
}
