/* Induction variables: a scalar that grows by the same amount in every trip, or by an amount that
 * is linear in the DO variable, becomes a function of that variable.
 *
 *     DO I = 1, N            DO I = 1, N
 *       K = K + 2      =>      A(2*I+K) = B(I)
 *       A(K) = B(I)          K = K + 2*MAX(N, 0) */
#include "analysis/access.h"
#include "analysis/affine.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/known.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

/* Whether a trip that ends the loop early has stepped the scalar. */
typedef enum { EXITS_NEVER, EXITS_BEFORE, EXITS_AFTER, EXITS_AMID } Exits;

static Exits exits_of(Arena *arena, Block body, const Symbol *scalar)
{
    int first_exit = body.count, last_exit = -1, first_step = body.count, last_step = -1;

    for (int i = 0; i < body.count; i++) {
        Block one = block_slice(body, i, i + 1);

        if (!block_check_plain(arena, one).allowed) {
            first_exit = MIN(first_exit, i);
            last_exit = i;
        }
        if (list_has(variables_written(arena, one), scalar)) {
            first_step = MIN(first_step, i);
            last_step = i;
        }
    }
    if (last_exit < 0)
        return EXITS_NEVER;
    return last_exit < first_step   ? EXITS_BEFORE
           : last_step < first_exit ? EXITS_AFTER
                                    : EXITS_AMID;
}

/* Of TripEffect. */
static GArray *induction_variables(const Region *region, const Stmt *loop)
{
    GArray *effects = trip_effects(region->arena, loop);

    for (guint i = effects->len; i-- > 0;) {
        TripEffect effect = g_array_index(effects, TripEffect, i);

        if (!effect.increment || !expr_is_harmless(effect.increment) ||
            !affine_slope(region->arena, effect.increment, loop->loop.variable) ||
            loop_counted_by(region->arena, loop->loop.body, effect.scalar) ||
            (exits_of(region->arena, loop->loop.body, effect.scalar) == EXITS_AMID &&
             live_after(region, loop, effect.scalar)))
            g_array_remove_index(effects, i);
    }
    return effects;
}

Verdict induction_check(const Region *region, const Stmt *loop)
{
    Verdict verdict = loop_check_plain_or_exits(region, loop);

    if (verdict.allowed && induction_variables(region, loop)->len == 0)
        return decline(region->arena, loop->span, "no INTEGER scalar grows steadily in every trip");
    return verdict;
}

/* The scalar's value once `trips` trips are done. */
static const Expr *value_after(Arena *arena, const Loop *loop, TripEffect effect, const Expr *trips)
{
    Type type = effect.scalar->type;
    const Expr *first = expr_substitute(arena, effect.increment, loop->variable, loop->first);
    const Expr *slope = affine_slope(arena, effect.increment, loop->variable);
    const Expr *growth = expr_binary(arena, OP_MULTIPLY, trips, first);

    if (!expr_is_integer(slope, 0)) {
        /* The product may overflow where its half does not. */
        const Expr *product = expr_binary(arena, OP_MULTIPLY, expr_convert(arena, LONG_TYPE, trips),
                                          expr_plus(arena, trips, -1));
        const Expr *pairs =
            expr_binary(arena, OP_DIVIDE, product, expr_integer(arena, LONG_TYPE, 2));

        growth = expr_binary(arena, OP_ADD, growth,
                             expr_binary(arena, OP_MULTIPLY,
                                         expr_binary(arena, OP_MULTIPLY, slope, loop->step),
                                         expr_convert(arena, type, pairs)));
    }
    return integer_binary(arena, OP_ADD, expr_name(arena, effect.scalar),
                          expr_convert(arena, type, growth));
}

/* A loop around this one sees a linear increment only if the count needs no MAX. */
static const Expr *trips_made(Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    const Expr *trips = affine_simplify(arena, loop_trips(arena, &loop->loop));
    const Expr *zero = expr_integer(arena, INTEGER_TYPE, 0);
    const Expr *counts = expr_binary(arena, OP_GE, trips, zero);

    if (counts->kind == EXPR_LOGICAL || region_loops_around(region, loop)->len == 0 ||
        !region_can_test(region, counts))
        return expr_max(arena, trips, zero);
    region_assume(region, counts);
    return trips;
}

/* How many trips have stepped the scalar when the loop is over. `done` counts the whole ones. */
static const Expr *steps_made(Region *region, const Stmt *loop, const Symbol *scalar,
                              const Expr *done)
{
    Exits exits = exits_of(region->arena, loop->loop.body, scalar);

    if (exits == EXITS_BEFORE)
        return done;

    const Expr *trips = trips_made(region, loop);

    return exits == EXITS_NEVER ? trips
                                : expr_min(region->arena, expr_plus(region->arena, done, 1), trips);
}

static void remove_induction_variables(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    const Loop *control = &loop->loop;
    const GArray *effects = induction_variables(region, loop);
    const Expr *done = integer_binary(
        arena, OP_MULTIPLY, control->step,
        expr_binary(arena, OP_SUBTRACT, expr_name(arena, control->variable), control->first));
    Block top = NO_STATEMENTS, body = control->body, after = NO_STATEMENTS;

    /* The scalar keeps its first value through the loop, and a new one does its work. */
    for (guint i = 0; i < effects->len; i++) {
        TripEffect effect = g_array_index(effects, TripEffect, i);
        const Symbol *scalar = effect.scalar;
        const Symbol *running = unit_temporary(
            arena, region->unit, arena_printf(arena, "%s_NOW", scalar->name), scalar->type);

        block_add(arena, &top,
                  stmt_set(arena, loop, running, value_after(arena, control, effect, done)));
        body = block_substitute(arena, body, scalar, expr_name(arena, running));
        if (live_after(region, loop, scalar))
            block_add(arena, &after,
                      stmt_set(arena, loop, scalar,
                               value_after(arena, control, effect,
                                           steps_made(region, loop, scalar, done))));
    }
    block_append(arena, &top, body);

    Block result = block_of(arena, loop_with_body(arena, loop, top));

    block_append(arena, &result, after);
    substitute_within(region, loop, result, "induction");
}

void induction_apply(Region *region, Stmt *loop)
{
    /* With any other step, the number of trips done is a quotient. */
    if (!expr_is_integer(loop->loop.step, 1) && !expr_is_integer(loop->loop.step, -1))
        loop = loop_normalized(region, loop, NULL);
    remove_induction_variables(region, loop);
}
