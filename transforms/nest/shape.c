#include "transforms/nest/shape.h"

#include "analysis/affine.h"
#include "frontend/build.h"
#include "frontend/walk.h"

Stmt *block_only(Block block)
{
    Stmt *only = NULL;

    for (int i = 0; i < block.count; i++) {
        if (block.items[i]->kind == STMT_CONTINUE)
            continue;
        if (only)
            return NULL;
        only = block.items[i];
    }
    return only;
}

Stmt *loop_child(const Stmt *loop)
{
    Stmt *only = block_only(loop->loop.body);

    return only && only->kind == STMT_DO ? only : NULL;
}

Stmt *stmt_after(Block block, const Stmt *stmt)
{
    for (int i = 0; i < block.count; i++) {
        if (block.items[i] == stmt) {
            while (++i < block.count)
                if (block.items[i]->kind != STMT_CONTINUE)
                    return block.items[i];
            return NULL;
        }
        for (int k = 0; stmt_block(block.items[i], k); k++)
            if (block_contains(*stmt_block(block.items[i], k), stmt))
                return stmt_after(*stmt_block(block.items[i], k), stmt);
    }
    return NULL;
}

int64_t loop_step(const Stmt *loop)
{
    int64_t step = 0;

    return expr_integer_value(loop->loop.step, &step) ? step : 0;
}

/* Whether `high` surely exceeds `low` by less than `gap`. */
static bool lies_within(Arena *arena, const Expr *low, const Expr *high, int64_t gap)
{
    int64_t difference = 0;

    for (int i = 0;
         high->kind == EXPR_INTRINSIC && high->intrinsic == INTRINSIC_MIN && i < high->count; i++)
        if (lies_within(arena, low, high->operands[i], gap))
            return true;
    for (int i = 0;
         low->kind == EXPR_INTRINSIC && low->intrinsic == INTRINSIC_MAX && i < low->count; i++)
        if (lies_within(arena, low->operands[i], high, gap))
            return true;
    return affine_difference(arena, high, low, &difference) && difference < gap;
}

bool loop_has_fewer_trips(Arena *arena, const Stmt *loop, int64_t trips)
{
    int64_t count = 0;

    if (loop_constant_trips(arena, &loop->loop, &count))
        return count < trips;
    return loop_step(loop) != 0 && lies_within(arena, loop_low(loop), loop_high(loop), trips - 1);
}

bool bounds_mention(const Stmt *loop, const Symbol *variable)
{
    return expr_mentions(loop->loop.first, variable) || expr_mentions(loop->loop.last, variable) ||
           expr_mentions(loop->loop.step, variable);
}

const Expr *loop_low(const Stmt *loop)
{
    return loop_step(loop) > 0 ? loop->loop.first : loop->loop.last;
}

const Expr *loop_high(const Stmt *loop)
{
    return loop_step(loop) > 0 ? loop->loop.last : loop->loop.first;
}

Stmt *loop_between(Arena *arena, const Stmt *loop, const Expr *low, const Expr *high, Block body)
{
    return loop_step(loop) > 0 ? loop_with_range(arena, loop, low, high, body)
                               : loop_with_range(arena, loop, high, low, body);
}

Stmt *loop_counting(Arena *arena, const Stmt *from, const Symbol *variable, const Expr *first,
                    const Expr *last, int64_t step, Block body)
{
    return stmt_do(arena, from,
                   (Loop){.variable = variable,
                          .first = first,
                          .last = last,
                          .step = expr_integer(arena, variable->type, step),
                          .body = body});
}

GPtrArray *loops_between(const Region *region, const Stmt *outer, const Stmt *inner)
{
    GPtrArray *path = region_loops_around(region, inner);

    g_ptr_array_add(path, (void *)inner);
    while (path->pdata[0] != outer)
        g_ptr_array_remove_index(path, 0);
    return path;
}

Stmt *stmt_unknown(Arena *arena, const Expr *scalar)
{
    return stmt_assign(arena, NULL, scalar, scalar);
}

bool stmt_is_unknown(const Stmt *stmt)
{
    return stmt->kind == STMT_ASSIGN && !stmt->span.file &&
           expr_equal(stmt->assign.target, stmt->assign.value);
}

Stmt *region_enclose(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    Stmt *enclosure =
        stmt_if(arena, NULL, expr_logical(arena, true), block_of(arena, loop), NO_STATEMENTS);

    region_replace(region, loop, block_of(arena, enclosure), NULL);
    return enclosure;
}

void region_disclose(Region *region, Stmt *enclosure)
{
    region_replace(region, enclosure, enclosure->branch.then, NULL);
}
