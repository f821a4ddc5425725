/* Loop interchange, with the bounds of a triangle found by Fourier-Motzkin elimination.
 *
 *     DO J = 1, N                DO I = 1, N
 *        DO I = 1, J      to        DO J = I, N
 *           ...                        ...          */
#include "transforms/nest/transforms.h"

#include "analysis/affine.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/guard/range.h"
#include "transforms/nest/reduction.h"
#include "transforms/nest/references.h"
#include "transforms/nest/variables.h"

/* The limits of both variables in the new order, by End. */
typedef struct {
    Arena *arena;
    const Stmt *old_outer;
    const Expr *outer[2], *inner[2];
} Limits;

static const Expr *limit_of(const Stmt *loop, End end)
{
    return end == END_LOW ? loop_low(loop) : loop_high(loop);
}

static void tighten(Arena *arena, const Expr **limit, const Expr *other, End end)
{
    other = affine_simplify(arena, other);
    *limit = *limit ? range_outermost(arena, *limit, other, other_end(end)) : other;
}

/* Takes in `variable >= limit` or `variable <= limit`, where the limit may read the old outer
 * variable. A MAX of lower limits is all of them at once. */
static bool eliminate(Limits *limits, const Symbol *variable, const Expr *limit, End end)
{
    Arena *arena = limits->arena;
    const Symbol *other = limits->old_outer->loop.variable;
    const Expr *slope = affine_slope(arena, limit, other);
    int64_t sign = 0;

    limit = expr_bare(limit);
    if (!slope && limit->kind == EXPR_INTRINSIC &&
        limit->intrinsic == (end == END_LOW ? INTRINSIC_MAX : INTRINSIC_MIN)) {
        for (int i = 0; i < limit->count; i++)
            if (!eliminate(limits, variable, limit->operands[i], end))
                return false;
        return true;
    }
    if (!slope || !expr_integer_value(slope, &sign) || ABS(sign) > 1)
        return false;

    End loosest = sign > 0 ? end : other_end(end);

    tighten(arena, &limits->outer[end],
            expr_substitute(arena, limit, other, limit_of(limits->old_outer, loosest)), end);
    if (sign != 0) {
        const Expr *rest =
            expr_substitute(arena, limit, other, expr_integer(arena, other->type, 0));
        const Expr *name = expr_name(arena, variable);

        tighten(arena, &limits->inner[other_end(loosest)],
                sign > 0 ? expr_binary(arena, OP_SUBTRACT, name, rest)
                         : expr_binary(arena, OP_SUBTRACT, rest, name),
                other_end(loosest));
    }
    return true;
}

/* The old limit of the new inner loop is needless if the new one never passes it. */
static void keep_old_limit(Limits *limits, const Symbol *variable, End end)
{
    Arena *arena = limits->arena;
    const Expr *old = limit_of(limits->old_outer, end), *made = limits->inner[end];
    const Expr *slope = made ? affine_slope(arena, made, variable) : NULL;
    int64_t sign = 0, margin = 0;

    if (slope && expr_integer_value(slope, &sign)) {
        const Expr *loosest = limits->outer[sign > 0 ? end : other_end(end)];

        if (affine_difference(arena, expr_substitute(arena, made, variable, loosest), old,
                              &margin) &&
            (end == END_LOW ? margin >= 0 : margin <= 0))
            return;
    }
    tighten(arena, &limits->inner[end], old, end);
}

static bool solve(Limits *limits, const Stmt *inner)
{
    if (ABS(loop_step(limits->old_outer)) != 1 || ABS(loop_step(inner)) != 1)
        return false;
    for (End end = END_LOW; end <= END_HIGH; end++)
        if (!eliminate(limits, inner->loop.variable, limit_of(inner, end), end))
            return false;
    for (End end = END_LOW; end <= END_HIGH; end++)
        keep_old_limit(limits, inner->loop.variable, end);
    return true;
}

bool bounds_can_swap(Arena *arena, const Stmt *outer, const Stmt *inner)
{
    const Loop *loop = &inner->loop;

    if (!expr_is_harmless(loop->first) || !expr_is_harmless(loop->last) || loop_step(inner) == 0)
        return false;
    return !bounds_mention(inner, outer->loop.variable) ||
           solve(&(Limits){.arena = arena, .old_outer = outer}, inner);
}

Stmt *bounds_swapped(Arena *arena, const Stmt *outer, const Stmt *inner, Block body)
{
    Limits limits = {.arena = arena, .old_outer = outer};

    if (!bounds_mention(inner, outer->loop.variable) || !solve(&limits, inner))
        return loop_with_body(arena, inner, block_of(arena, loop_with_body(arena, outer, body)));

    Stmt *sunk = loop_between(arena, outer, limits.inner[END_LOW], limits.inner[END_HIGH], body);

    return loop_between(arena, inner, limits.outer[END_LOW], limits.outer[END_HIGH],
                        block_of(arena, sunk));
}

static Verdict check_scalars(const Region *region, const Stmt *outer, const Stmt *inner)
{
    GPtrArray *written = variables_written(region->arena, inner->loop.body);
    Verdict verdict = counter_check_free(region, outer, outer);
    Reduction reduction;

    if (verdict.allowed)
        verdict = counter_check_free(region, outer, inner);
    for (guint i = 0; verdict.allowed && i < written->len; i++) {
        const Symbol *scalar = written->pdata[i];

        if (scalar->rank == 0 && !reduction_find(region, inner->loop.body, scalar, &reduction))
            verdict = scalar_check_own(region, inner, scalar, NO_STATEMENTS);
    }
    return verdict;
}

/* The part of a dependence that has the direction > in `inner`. */
static const Dependence *running_back(Arena *arena, const Dependence *dep, const Stmt *inner)
{
    Dependence *part = arena_copy(arena, dep, sizeof *dep);
    DepLevel *levels = arena_copy(arena, dep->levels, sizeof(DepLevel) * dep->depth);

    levels[dep_level(dep, inner) - dep->levels].direction = DIR_GREATER;
    part->levels = levels;
    return part;
}

/* Swapping two loops swaps two entries of every direction vector.
 * (<, >) would become (>, <): a sink running before its source. */
Verdict interchange_check(const Region *region, const Stmt *outer)
{
    Arena *arena = region->arena;
    const Stmt *inner = loop_child(outer);

    if (!inner)
        return decline(arena, outer->span, "the loop's body is not a single DO loop");

    Verdict verdict = loop_check_plain(region, outer);

    if (verdict.allowed)
        verdict = loop_check_plain(region, inner);
    if (verdict.allowed && !bounds_can_swap(arena, outer, inner))
        verdict =
            decline(arena, inner->span, "the bounds of %s cannot be written outside the %s loop",
                    inner->loop.variable->name, outer->loop.variable->name);
    if (verdict.allowed)
        verdict = check_scalars(region, outer, inner);
    if (!verdict.allowed)
        return verdict;

    const DepGraph *graph = dependences_of(region, outer, DEPS_ARRAYS);

    for (guint i = 0; i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];

        if (dep_carried_by(dep, outer) && dep_level(dep, inner) &&
            dep_may_be(dep, inner, DIR_GREATER))
            return decline_reversal(arena, running_back(arena, dep, inner), "swapping the loops");
    }
    return allow();
}

Stmt *interchange_apply(Region *region, Stmt *outer)
{
    const Stmt *inner = loop_child(outer);
    Stmt *swapped = bounds_swapped(region->arena, outer, inner, inner->loop.body);

    /* A directive vouches for a loop where it stands. */
    swapped->loop.independent = false;
    region_replace(region, outer, block_of(region->arena, swapped), "interchange");
    region_record(region, inner, "interchange");
    return swapped;
}
