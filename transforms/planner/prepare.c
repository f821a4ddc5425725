/* Bringing a region to the form that analysis sees through. */
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"
#include "transforms/planner/inner.h"

enum { SHORT_TRIPS = 9, UNROLLED_SIZE = 64, INDUCTION_ORDERS = 2 };

/* Within another loop, a few trips are better spelled out: that one can then run in vectors. */
static Verdict short_loop_check(const Region *region, const Stmt *loop)
{
    int64_t trips = 0;

    if (!loop_constant_trips(region->arena, &loop->loop, &trips) || trips > SHORT_TRIPS ||
        trips * block_size(loop->loop.body) > UNROLLED_SIZE || !loop_is_innermost(loop) ||
        region_loops_around(region, loop)->len == 0)
        return (Verdict){.allowed = false};
    return unroll_check(region, loop);
}

/* Inner loops first. A rewrite may copy the loops within its own, which by then have had theirs. */
static void apply_to_each(Region *region, Verdict (*check)(const Region *, const Stmt *),
                          void (*apply)(Region *, Stmt *))
{
    const GPtrArray *loops = block_loops(region->arena, region->body);

    for (guint i = 0; i < loops->len; i++)
        if (check(region, loops->pdata[i]).allowed)
            apply(region, loops->pdata[i]);
}

static void substitute_throughout(Region *region)
{
    Block body = region->body;

    for (int i = 0; i < body.count; i++)
        if (body.items[i]->kind == STMT_DO && substitute_check(region, body.items[i]).allowed)
            substitute_apply(region, body.items[i]);
}

void planner_prepare(const Planner *planner)
{
    Region *region = planner->region;

    apply_to_each(region, inline_check, inline_apply);
    apply_to_each(region, branches_check, branches_apply);
    apply_to_each(region, overlay_check, overlay_apply);
    substitute_throughout(region);

    guint applied = region->applied->len;

    apply_to_each(region, reroll_check, reroll_apply);
    apply_to_each(region, short_loop_check, unroll_apply);
    for (int order = 0; order < INDUCTION_ORDERS; order++)
        apply_to_each(region, induction_check, induction_apply);
    if (region->applied->len > applied)
        substitute_throughout(region);
    apply_to_each(region, choose_check, choose_apply);
}
