/* Loop normalization: the trips are counted from 1 in steps of 1.
 *
 *     DO I = M, N, K          DO I_TRIP = 1, (N - M + K)/K
 *       A(I) = 0        =>      A(M+K*(I_TRIP-1)) = 0 */
#include "analysis/affine.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

Verdict normalize_check(const Region *region, const Stmt *loop)
{
    if (expr_is_integer(loop->loop.first, 1) && expr_is_integer(loop->loop.step, 1))
        return decline(region->arena, loop->span, "the loop counts from 1 in steps of 1 already");
    return loop_check_plain_or_exits(region, loop);
}

Stmt *loop_normalized(Region *region, Stmt *loop, const char *transform)
{
    Arena *arena = region->arena;
    const Loop *control = &loop->loop;
    const Symbol *variable = control->variable;
    const Symbol *trip = unit_temporary(
        arena, region->unit, arena_printf(arena, "%s_TRIP", variable->name), variable->type);
    const Expr *one = expr_integer(arena, variable->type, 1);
    const Expr *value =
        loop_value_after(arena, control, expr_plus(arena, expr_name(arena, trip), -1));
    Stmt *counted =
        stmt_do(arena, loop,
                (Loop){trip, one, affine_simplify(arena, loop_trips(arena, control)), one,
                       loop_trip(arena, control, value), control->independent, NULL});
    Block result = block_of(arena, counted);

    if (!loop_check_plain(region, loop).allowed && live_after(region, loop, variable))
        block_add(arena, &result, stmt_set(arena, loop, variable, value));
    else
        loop_add_final_value(region, loop, &result);
    region_replace(region, loop, result, transform);
    return counted;
}

void normalize_apply(Region *region, Stmt *loop)
{
    loop_normalized(region, loop, "normalize");
}
