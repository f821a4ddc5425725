#include "transforms/nest/edge.h"

#include "analysis/affine.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/guard/range.h"
#include "transforms/nest/variables.h"

static int64_t slope_of(Arena *arena, const Expr *expr, const Symbol *variable)
{
    int64_t slope = 0;

    return expr_integer_value(affine_slope(arena, expr, variable), &slope) ? slope : 0;
}

/* Whether the loop has a step of 1 or -1, and just one limit that mentions the variable, which it
 * follows up or down one for one. */
static bool loop_is_slanted(Arena *arena, const Stmt *loop, const Symbol *variable)
{
    const Expr *first = loop->loop.first, *last = loop->loop.last;

    return ABS(loop_step(loop)) == 1 &&
           expr_mentions(first, variable) != expr_mentions(last, variable) &&
           ABS(slope_of(arena, expr_mentions(first, variable) ? first : last, variable)) == 1;
}

Stmt *split_at_edge(Region *region, Stmt *loop, const Stmt *strip, Stmt **within)
{
    Arena *arena = region->arena;
    const Symbol *variable = strip->loop.variable;

    if (!loop_is_slanted(arena, loop, variable) || !loop_check_plain(region, loop).allowed ||
        !counter_check_free(region, loop, loop).allowed)
        return NULL;

    const Expr *low = loop_low(loop), *high = loop_high(loop);
    bool from_edge = expr_mentions(low, variable);
    const Expr *limit = from_edge ? low : high;
    const Expr *edge = expr_substitute(
        arena, limit, variable,
        from_edge == (slope_of(arena, limit, variable) > 0) ? loop_high(strip) : loop_low(strip));
    Block body = loop->loop.body, copy = block_copy(arena, body, NULL, NULL);
    Stmt *near = from_edge
                     ? loop_between(arena, loop, low,
                                    expr_min(arena, expr_plus(arena, edge, -1), high), copy)
                     : loop_between(arena, loop, expr_max(arena, expr_plus(arena, edge, 1), low),
                                    high, copy);
    Stmt *far = loop_between(arena, loop, from_edge ? edge : low, from_edge ? high : edge, body);
    bool near_first = from_edge == (loop_step(loop) > 0);
    Block parts = block_of(arena, near_first ? near : far);

    block_add(arena, &parts, near_first ? far : near);
    region_replace(region, loop, parts, "split");
    *within = near;
    return far;
}

/* Whether `margin` is at least zero where the variable has reached `bound`, its `end`. */
static bool holds_at(Arena *arena, const Expr *margin, const Symbol *variable, const Expr *bound,
                     End end)
{
    Affine form = affine_of(arena, bound);
    const Expr *clamp = form.count == 1 && form.terms[0].factor == 1 ? form.terms[0].term : NULL;
    int64_t least = 0;

    if (expr_integer_value(affine_simplify(arena, expr_substitute(arena, margin, variable, bound)),
                           &least))
        return least >= 0;
    for (int i = 0; clamp && range_is_outermost(clamp, end == END_LOW ? END_HIGH : END_LOW) &&
                    i < clamp->count;
         i++)
        if (holds_at(arena, margin, variable, expr_plus(arena, clamp->operands[i], form.constant),
                     end))
            return true;
    return false;
}

/* Adds the trip of `loop` that has this value, if it lies on the right side of the limit that
 * stands still. The bounds of the groups may show that it does. */
static void add_trip(Arena *arena, Block *block, const Stmt *loop, const Expr *value,
                     const Stmt *groups)
{
    const Symbol *variable = groups->loop.variable;
    bool below = expr_mentions(loop_low(loop), variable);
    const Expr *from = below ? value : loop_low(loop), *to = below ? loop_high(loop) : value;
    const Expr *margin = integer_binary(arena, OP_SUBTRACT, to, from);
    bool rises = slope_of(arena, margin, variable) > 0;
    bool certain = holds_at(arena, margin, variable, rises ? loop_low(groups) : loop_high(groups),
                            rises ? END_LOW : END_HIGH);

    block_append(
        arena, block,
        block_if(arena, loop,
                 certain ? expr_logical(arena, true) : integer_binary(arena, OP_LE, from, to),
                 loop_trip(arena, &loop->loop, value), NO_STATEMENTS));
}

static void square_off(Arena *arena, Block *block, const Stmt *loop, GroupTrip trip)
{
    const Symbol *variable = trip.groups->loop.variable;
    const Loop *old = &loop->loop;
    bool starts = expr_mentions(old->first, variable);
    int64_t step = loop_step(loop), size = ABS(loop_step(trip.groups));
    int64_t moves =
        slope_of(arena, starts ? old->first : old->last, variable) * loop_step(trip.groups);
    bool shrinks = (moves * step > 0) == starts;
    int64_t extra = shrinks ? size - 1 - trip.place : trip.place;
    const Expr *first =
        starts ? affine_simplify(arena, expr_plus(arena, old->first, extra * step)) : old->first;
    const Expr *last =
        starts ? old->last : affine_simplify(arena, expr_plus(arena, old->last, -extra * step));

    if (!starts)
        block_add(arena, block, loop_with_range(arena, loop, first, last, old->body));
    for (int64_t i = 0; i < extra; i++)
        add_trip(arena, block, loop,
                 affine_simplify(arena, starts ? expr_plus(arena, old->first, i * step)
                                               : expr_plus(arena, last, (i + 1) * step)),
                 trip.groups);
    if (starts)
        block_add(arena, block, loop_with_range(arena, loop, first, last, old->body));
}

Block block_squared_off(Arena *arena, Block block, GroupTrip trip)
{
    Block result = NO_STATEMENTS;

    for (int i = 0; i < block.count; i++) {
        Stmt *stmt = block.items[i];

        if (stmt->kind == STMT_DO && bounds_mention(stmt, trip.groups->loop.variable)) {
            square_off(arena, &result, stmt, trip);
            continue;
        }
        for (int k = 0; stmt_block(stmt, k); k++)
            *stmt_block(stmt, k) = block_squared_off(arena, *stmt_block(stmt, k), trip);
        block_add(arena, &result, stmt);
    }
    return result;
}
