/* Peeling: the first or last trips stand on their own. After the first, a wrap-around scalar is a
 * function of the DO variable.
 *
 *     DO I = 1, N                    IF (N >= 1) THEN
 *       A(I) = B(I) + B(IM)    =>      A(1) = B(1) + B(IM)
 *       IM = I                         DO I = 2, N
 *                                        A(I) = B(I) + B(I-1) */
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/known.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

enum { MOST_TRIPS = 64 };

/* Assignments that give the wrap-around scalars the values that the trip before left. */
static Block wrapped_values(Arena *arena, const Stmt *loop)
{
    const Loop *control = &loop->loop;
    const GArray *effects = trip_effects(arena, loop);
    const Expr *previous =
        expr_binary(arena, OP_SUBTRACT, expr_name(arena, control->variable), control->step);
    Block values = NO_STATEMENTS;

    for (guint i = 0; i < effects->len; i++) {
        TripEffect effect = g_array_index(effects, TripEffect, i);

        if (effect.value)
            block_add(arena, &values,
                      stmt_set(arena, loop, effect.scalar,
                               expr_substitute(arena, effect.value, control->variable, previous)));
    }
    return values;
}

Verdict wraparound_check(const Region *region, const Stmt *loop)
{
    Verdict verdict = loop_check_plain(region, loop);

    if (verdict.allowed && wrapped_values(region->arena, loop).count == 0)
        return decline(region->arena, loop->span, "no INTEGER scalar wraps around");
    return verdict;
}

Verdict peel_check(const Region *region, const Stmt *loop, int trips)
{
    if (trips == 0 || trips > MOST_TRIPS || trips < -MOST_TRIPS)
        return decline(region->arena, loop->span, "from 1 to %d trips can be peeled", MOST_TRIPS);
    return loop_check_plain(region, loop);
}

static void peel_first(Region *region, Stmt *loop, int trips)
{
    Arena *arena = region->arena;
    Block values = wrapped_values(arena, loop), body = values, result = NO_STATEMENTS;

    block_append(arena, &body, loop->loop.body);

    Stmt *rest = loop_with_body(arena, loop, body);

    rest->loop.first = loop_peel(arena, loop, trips, &result);
    block_add(arena, &result, rest);
    loop_add_final_value(region, loop, &result);
    if (values.count > 0)
        substitute_within(region, loop, result, "peel");
    else
        region_replace(region, loop, result, "peel");
}

static void peel_last(Region *region, Stmt *loop, int trips)
{
    Arena *arena = region->arena;
    const Loop *control = &loop->loop;
    const Expr *count = loop_trips(arena, control);
    const Expr *last = loop_value_after(arena, control, expr_plus(arena, count, -1 - trips));
    Block result =
        block_of(arena, loop_with_range(arena, loop, control->first, last, control->body));

    for (int left = trips; left > 0; left--) {
        const Expr *exists =
            integer_binary(arena, OP_GE, count, expr_integer(arena, count->type, left));
        const Expr *value = loop_value_after(arena, control, expr_plus(arena, count, -left));

        block_append(
            arena, &result,
            block_if(arena, loop, exists, loop_trip(arena, control, value), NO_STATEMENTS));
    }
    loop_add_final_value(region, loop, &result);
    region_replace(region, loop, result, "peel");
}

void peel_apply(Region *region, Stmt *loop, int trips)
{
    if (trips > 0)
        peel_first(region, loop, trips);
    else
        peel_last(region, loop, -trips);
}

void wraparound_apply(Region *region, Stmt *loop)
{
    peel_first(region, loop, 1);
}
