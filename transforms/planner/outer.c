/* Choosing vectors across an outer loop, whose inner loop is a recurrence. */
#include "transforms/planner/strategy.h"

#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/nest/references.h"
#include "transforms/planner/vector.h"

/* Each lane runs the inner loops for one trip, so no sum is regrouped and no recurrence matters. */
static bool vectorize_outer(Setting setting, Stmt *loop)
{
    const Planner *planner = setting.planner;
    Region *region = planner->region;
    Checkpoint *checkpoint = region_checkpoint(region);
    GPtrArray *inner = block_loops(region->arena, loop->loop.body);
    VectorWish wish = {.unroll = block_size(loop->loop.body) <= 6 ? 4 : 2};

    for (guint i = 0; i < inner->len; i++)
        if (loop_is_innermost(inner->pdata[i]) && carry_check(region, inner->pdata[i]).allowed)
            carry_apply(region, inner->pdata[i]);

    VectorChoice choice = vector_check(planner, loop, wish);

    if (!choice.verdict.allowed || choice.gain <= 1) {
        region_roll_back(region, checkpoint);
        return false;
    }
    for (guint i = 0; i < inner->len; i++)
        planner_explain(planner, inner->pdata[i],
                        decline(region->arena, ((const Stmt *)inner->pdata[i])->span,
                                "it runs in order within each lane of the %s loop",
                                loop->loop.variable->name));
    setting.gain->speedup = MAX(setting.gain->speedup, vector_lanes(planner, loop));
    setting.gain->outer = true;
    vector_apply(planner, loop, choice);
    return true;
}

bool try_outer_vectors(Setting setting, Stmt *loop)
{
    Region *region = setting.planner->region;
    GPtrArray *path = heaviest_path(region, loop);
    Stmt *inner = path->pdata[path->len - 1];

    if (path->len < 2 || loop_has_fewer_trips(region->arena, loop, LEAST_TRIPS) ||
        !is_chained(region, inner))
        return false;
    if (far_references(region->arena, inner, loop->loop.variable) == 0)
        return vectorize_outer(setting, loop);
    return path->len == 2 && !inner_gains(setting, inner) && vectorize_outer(setting, loop);
}
