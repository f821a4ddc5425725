/* ALLOCATE and DEALLOCATE, and arrays that hold a value for the length of one statement. */
#include "frontend/semantics/array/allocate.h"

#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/reference.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <string.h>

/* The values that gfortran gives STAT=. */
enum { ALREADY_ALLOCATED = 5014, NOT_ALLOCATED = 1 };

static Stmt *intrinsic_statement(Scope *scope, Intrinsic intrinsic, const Expr *array,
                                 const Expr *size)
{
    Stmt *stmt = stmt_new(scope->arena, STMT_CALL, NULL);

    stmt->value = expr_intrinsic(scope->arena, intrinsic, (Type){0}, size ? 2 : 1,
                                 (const Expr *[]){array, size});
    return stmt;
}

const Expr *is_allocated(Scope *scope, const Expr *array)
{
    const Expr *name = array;

    return expr_intrinsic(scope->arena, INTRINSIC_ALLOCATED, scope->logical, 1, &name);
}

Block allocation_of(Scope *scope, const Expr *array, const Expr *const *lower,
                    const Expr *const *extents)
{
    Arena *arena = scope->arena;
    const Allocation *shape = name_of(array->symbol)->allocation;
    const Expr *size = expr_integer(arena, LONG_TYPE, 1);
    Block block = NO_STATEMENTS;

    for (int i = 0; i < shape->rank; i++) {
        if (shape->has_lower_bounds)
            block_add(arena, &block,
                      stmt_assign(arena, NULL, shape->lower[i],
                                  lower ? lower[i] : expr_integer(arena, scope->index, 1)));
        block_add(arena, &block,
                  stmt_assign(arena, NULL, shape->extent[i], not_negative(scope, extents[i])));
        if (i > 0) {
            block_add(arena, &block, stmt_assign(arena, NULL, shape->stride[i], size));
            size = shape->stride[i];
        }
        size = expr_binary(arena, OP_MULTIPLY, size, shape->extent[i]);
    }
    block_add(arena, &block, intrinsic_statement(scope, INTRINSIC_ALLOCATE, array, size));
    return block;
}

Stmt *deallocation_of(Scope *scope, const Expr *array)
{
    return intrinsic_statement(scope, INTRINSIC_DEALLOCATE, array, NULL);
}

const Expr *allocatable_temporary(Scope *scope, const char *stem, Type type, int rank)
{
    Symbol *array = scope_temporary(scope, stem, type);

    make_allocatable(scope, name_of(array), rank, false);
    return expr_name(scope->arena, array);
}

Sweep array_shape(Scope *scope, const Expr *array)
{
    Sweep shape = {.rank = array_rank(array)};

    shape.extents = NEW_ARRAY(scope->scratch, const Expr *, shape.rank);
    for (int i = 0; i < shape.rank; i++)
        shape.extents[i] = array_extent(scope, array, i, array->span);
    return shape;
}

Block reallocation_of(Scope *scope, const Expr *array, const Sweep *shape, const Expr *source)
{
    Arena *arena = scope->arena;
    const Expr *lower[HIGHEST_RANK], *allocated = is_allocated(scope, array);
    const Expr *differ = expr_logical(arena, false);

    for (int i = 0; i < shape->rank; i++) {
        const Expr *extent = array_extent(scope, array, i, array->span);

        if (!expr_equal(extent, shape->extents[i]))
            differ = expr_binary(
                arena, OP_OR, differ,
                expr_binary(arena, OP_NE, extent, not_negative(scope, shape->extents[i])));
        lower[i] = source ? array_lower(scope, source, i, source->span) : NULL;
    }
    if (differ->kind == EXPR_LOGICAL)
        return NO_STATEMENTS;
    Block block =
        block_of(arena, stmt_if(arena, NULL, expr_binary(arena, OP_AND, allocated, differ),
                                block_of(arena, deallocation_of(scope, array)), NO_STATEMENTS));

    block_add(arena, &block,
              stmt_if(arena, NULL, expr_unary(arena, OP_NOT, allocated),
                      allocation_of(scope, array, source ? lower : NULL, shape->extents),
                      NO_STATEMENTS));
    return block;
}

bool depends_on_allocation(const Expr *array, const Expr *value, const Sweep *shape)
{
    const Allocation *allocation = name_of(array->symbol)->allocation;
    bool depends = expr_mentions(value, array->symbol);

    for (int i = 0; i <= shape->rank; i++) {
        const Expr *part = i < shape->rank ? shape->extents[i] : value;

        for (int k = 0; k < allocation->rank; k++)
            depends |=
                expr_mentions(part, allocation->extent[k]->symbol) ||
                (allocation->has_lower_bounds && expr_mentions(part, allocation->lower[k]->symbol));
    }
    return depends;
}

const Expr *hoisted_copy(Scope *scope, const Sweep *sweep, const Expr *value, const Expr **element)
{
    Arena *arena = scope->arena;
    const Expr *copy = allocatable_temporary(scope, "COPY", value->type, sweep->rank);
    const Expr *indices[HIGHEST_RANK];

    if (type_size(value->type) < 0)
        refuse(scope, value->span, "array operations on strings of unknown length");
    for (int i = 0; i < sweep->rank; i++)
        indices[i] = sweep_index(scope, i);
    *element = array_element(scope, copy, indices, value->span);
    Block block = allocation_of(scope, copy, NULL, sweep->extents);
    Stmt *store = stmt_assign(arena, NULL, *element, hoist_scalars(scope, value, NULL));

    block_add(arena, &block, sweep_loops(scope, sweep, block_of(arena, store), value->span));
    for (int i = 0; i < block.count; i++)
        hoist(scope, block.items[i], value->span);
    return copy;
}

/* ---- The statements ---- */

static bool has_range(const Syntax *list)
{
    while (list && list->kind != SYNTAX_RANGE)
        list = list->next;
    return list != NULL;
}

void note_lower_bounds(Scope *scope, const Statement *statement)
{
    if (statement->action)
        statement = statement->action;
    if (statement->broken)
        return;
    if (statement->kind == STATEMENT_ASSIGNMENT && statement->head->kind == SYNTAX_NAME &&
        statement->items->kind == SYNTAX_NAME) {
        Name *target = scope_find(scope, statement->head->text);
        const Name *source = scope_find(scope, statement->items->text);

        if (target && source && has_range(source->shape))
            target->has_lower_bounds = true;
    }
    for (const Syntax *item = statement->head; item && statement->kind == STATEMENT_ALLOCATE;
         item = item->next)
        if (item->kind == SYNTAX_APPLY && item->first->kind == SYNTAX_NAME &&
            has_range(item->second))
            scope_name(scope, item->first->text, item->first->span)->has_lower_bounds = true;
}

static const Expr *allocatable_named(Scope *scope, const Syntax *syntax)
{
    const Expr *array = resolve_data(scope, syntax);

    if (syntax->kind != SYNTAX_NAME || !array->symbol->allocatable)
        fail(scope, syntax->span, "expected the name of an ALLOCATABLE array");
    return array;
}

static Block allocate(Scope *scope, const Expr *array, const Syntax *item)
{
    Arena *arena = scope->arena;
    const Expr *lower[HIGHEST_RANK] = {0}, *extents[HIGHEST_RANK] = {0};
    int i = 0;

    if (item->kind != SYNTAX_APPLY || syntax_count(item->second) != array_rank(array))
        fail(scope, item->span, "%s needs bounds for each of its %d dimensions",
             array->symbol->name, array_rank(array));
    for (const Syntax *bounds = item->second; bounds; bounds = bounds->next, i++) {
        bool is_range = bounds->kind == SYNTAX_RANGE;

        if (is_range && (!bounds->first || !bounds->second || bounds->third))
            fail(scope, bounds->span, "bounds are written UPPER or LOWER:UPPER");
        lower[i] = is_range ? resolve_index(scope, bounds->first, "a bound")
                            : expr_integer(arena, scope->index, 1);
        extents[i] = expr_binary(
            arena, OP_SUBTRACT, resolve_index(scope, is_range ? bounds->second : bounds, "a bound"),
            expr_plus(arena, is_range ? name_of(array->symbol)->allocation->lower[i] : lower[i],
                      -1));
    }
    return allocation_of(scope, array, lower, extents);
}

static const Expr *find_status(Scope *scope, const Syntax *items)
{
    const Expr *status = NULL;

    for (; items; items = items->next) {
        if (items->kind != SYNTAX_KEYWORD)
            continue;
        if (strcmp(items->text, "STAT") != 0 || status)
            fail(scope, items->span, "%s= is not supported here", items->text);
        status = resolve_typed(scope, items->first, TYPE_INTEGER, "STAT");
        require_writable(scope, status);
    }
    return status;
}

static Block set_status(Scope *scope, const Expr *status, int value)
{
    return block_of(scope->arena, stmt_assign(scope->arena, NULL, status,
                                              expr_integer(scope->arena, status->type, value)));
}

Block resolve_allocation(Scope *scope, const Statement *statement)
{
    Arena *arena = scope->arena;
    bool allocating = statement->kind == STATEMENT_ALLOCATE;
    const Expr *status = find_status(scope, statement->head);
    Block block = status ? set_status(scope, status, 0) : NO_STATEMENTS;

    for (const Syntax *item = statement->head; item; item = item->next) {
        if (item->kind == SYNTAX_KEYWORD)
            continue;
        const Expr *array =
            allocatable_named(scope, allocating && item->kind == SYNTAX_APPLY ? item->first : item);
        Block work = allocating ? allocate(scope, array, item)
                                : block_of(arena, deallocation_of(scope, array));

        if (status) {
            Block error = set_status(scope, status, allocating ? ALREADY_ALLOCATED : NOT_ALLOCATED);

            work = block_of(arena, stmt_if(arena, NULL, is_allocated(scope, array),
                                           allocating ? error : work, allocating ? work : error));
        }
        block_append(arena, &block, work);
    }
    return block;
}
