#include "transforms/vector/cutter.h"

#include "frontend/build.h"

const Expr *cut_name(const Cutter *cutter, const Symbol *symbol)
{
    return expr_name(cutter->arena, symbol);
}

const Expr *cut_number(const Cutter *cutter, int64_t value)
{
    return expr_integer(cutter->arena, cutter->trips->type, value);
}

const Expr *cut_of_piece(const Cutter *cutter, const Symbol *array)
{
    return expr_element(cutter->arena, array, (const Expr *[]){cut_name(cutter, cutter->piece)});
}

void cut_assign(const Cutter *cutter, Block *block, const Expr *target, const Expr *value)
{
    block_add(cutter->arena, block,
              stmt_assign(cutter->arena, cutter->loop, target,
                          expr_convert(cutter->arena, target->type, value)));
}

void cut_set(const Cutter *cutter, Block *block, const Symbol *scalar, const Expr *value)
{
    cut_assign(cutter, block, cut_name(cutter, scalar), value);
}

const Symbol *cut_temporary(const Cutter *cutter, const char *stem, Type type)
{
    return unit_temporary(cutter->arena, cutter->region->unit, stem, type);
}

void cut_set_bounds(const Cutter *cutter, Block *block)
{
    Arena *arena = cutter->arena;
    const Loop *loop = &cutter->loop->loop;
    const Expr *size = cut_name(cutter, cutter->size);
    const Expr *done = expr_binary(arena, OP_MULTIPLY, cut_name(cutter, cutter->piece), size);
    const Expr *left = expr_binary(arena, OP_SUBTRACT, cut_name(cutter, cutter->trips), done);
    const Expr *length = expr_plus(arena, expr_min(arena, size, left), -1);

    cut_set(
        cutter, block, cutter->first,
        expr_binary(arena, OP_ADD, loop->first, expr_binary(arena, OP_MULTIPLY, done, loop->step)));
    cut_set(cutter, block, cutter->last,
            expr_binary(arena, OP_ADD, cut_name(cutter, cutter->first),
                        expr_binary(arena, OP_MULTIPLY, length, loop->step)));
}

Stmt *cut_count_up(const Cutter *cutter, const Symbol *variable, const Expr *from,
                   const Expr *below, Block body)
{
    return stmt_do(cutter->arena, cutter->loop,
                   (Loop){.variable = variable,
                          .first = from,
                          .last = expr_plus(cutter->arena, below, -1),
                          .step = cut_number(cutter, 1),
                          .body = body});
}

Stmt *cut_each_piece(const Cutter *cutter, Block body)
{
    return cut_count_up(cutter, cutter->piece, cut_number(cutter, 0),
                        cut_name(cutter, cutter->pieces), body);
}

const Symbol *cut_array(const Cutter *cutter, const Symbol *model, const char *suffix, int64_t size)
{
    return cut_array_between(cutter, model, suffix, cut_number(cutter, 0),
                             cut_number(cutter, size - 1));
}

const Symbol *cut_array_between(const Cutter *cutter, const Symbol *model, const char *suffix,
                                const Expr *lower, const Expr *upper)
{
    Arena *arena = cutter->arena;
    Symbol *array = (Symbol *)cut_temporary(
        cutter, arena_printf(arena, "%s_%s", model->name, suffix), model->type);
    Dimension bounds = {lower, upper};

    array->rank = 1;
    array->dimensions = arena_copy(arena, &bounds, sizeof bounds);
    return array;
}
