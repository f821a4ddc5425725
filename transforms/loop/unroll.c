/* Unrolling: completely, for a few constant trips, or by a factor, with a loop for the remainder.
 *
 *     DO K = 1, 3                 S = S + W(1)*A(I+1)
 *       S = S + W(K)*A(I+K)  =>   S = S + W(2)*A(I+2)
 *                                 S = S + W(3)*A(I+3) */
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

enum { MOST_COPIES = 64 };

Verdict unroll_check(const Region *region, const Stmt *loop)
{
    int64_t trips = 0;

    if (!loop_constant_trips(region->arena, &loop->loop, &trips) || trips > MOST_COPIES)
        return decline(region->arena, loop->span,
                       "the loop makes no constant number of trips up to %d; give a factor",
                       MOST_COPIES);
    return loop_check_plain(region, loop);
}

void unroll_apply(Region *region, Stmt *loop)
{
    Block result = NO_STATEMENTS;
    int64_t trips = 0;

    loop_constant_trips(region->arena, &loop->loop, &trips);
    loop_peel(region->arena, loop, (int)trips, &result);
    loop_add_final_value(region, loop, &result);
    region_replace(region, loop, result, "unroll");
}

Verdict unroll_by_check(const Region *region, const Stmt *loop, int factor)
{
    if (factor < 2 || factor > MOST_COPIES)
        return decline(region->arena, loop->span, "the factor must be from 2 to %d", MOST_COPIES);
    return loop_check_plain(region, loop);
}

void unroll_by_apply(Region *region, Stmt *loop, int factor)
{
    Arena *arena = region->arena;
    const Loop *control = &loop->loop;
    const Expr *index = expr_name(arena, control->variable), *ahead = NULL;
    Block body = NO_STATEMENTS;

    for (int i = 0; i < factor; i++) {
        ahead = expr_binary(arena, OP_MULTIPLY, expr_integer(arena, index->type, i), control->step);
        block_append(arena, &body,
                     loop_trip(arena, control, expr_binary(arena, OP_ADD, index, ahead)));
    }

    Stmt *unrolled =
        loop_with_range(arena, loop, control->first,
                        integer_binary(arena, OP_SUBTRACT, control->last, ahead), body);
    Block result = block_of(arena, unrolled);

    unrolled->loop.step = integer_binary(arena, OP_ADD, ahead, control->step);

    /* The remainder starts where the unrolled loop leaves its variable. */
    block_add(arena, &result, loop_with_range(arena, loop, index, control->last, control->body));
    region_replace(region, loop, result, "unroll");
}
