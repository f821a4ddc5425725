/* Choosing to tile a time loop, and how threads are to share it. */
#include "transforms/planner/strategy.h"

#include "analysis/private.h"
#include "frontend/build.h"
#include "transforms/nest/share.h"
#include "transforms/nest/wavefront.h"

enum {
    PIPELINE_FORKS = 12, /* as many as it takes to repay a pipeline */
    STEPS_IN_TURN = 32,  /* to a round, on a grid that is just worth threads */
    STEPS_SIDE_BY_SIDE = 4,
};

static bool sweeps_are_parallel(const Region *region, const Wavefront *wavefront)
{
    for (guint i = 0; i < wavefront->sweeps->len; i++) {
        const Sweep *sweep = &g_array_index(wavefront->sweeps, Sweep, i);

        if (!sweep->place && !share_check(region, sweep->stmt, sweep->stmt).allowed)
            return false;
    }
    return true;
}

/* A loop whose trips only reuse work arrays sweeps no grid again, so tiles would save nothing. */
static bool passes_values_on(const Region *region, const Stmt *loop)
{
    const DepGraph *graph = dependences_of(region, loop, DEPS_ARRAYS);
    GPtrArray *seen = arena_list(region->arena);

    for (guint i = 0; i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];

        if (!dep_carried_by(dep, loop) || list_has(seen, dep->sink->variable))
            continue;
        if (array_privacy(region, loop, dep->sink->variable) == PRIVACY_NONE)
            return true;
        g_ptr_array_add(seen, (void *)dep->sink->variable);
    }
    return false;
}

/* `work` is that of one step. */
static const Expr *threads_pay(Setting setting, const Stmt *loop, Work work, TileThreads threads)
{
    Arena *arena = setting.planner->region->arena;
    bool in_turn = threads == THREADS_IN_TURN;
    const Expr *most =
        expr_integer(arena, INTEGER_TYPE, in_turn ? STEPS_IN_TURN : STEPS_SIDE_BY_SIDE);

    g_ptr_array_add(work.factors, (void *)expr_min(arena, loop_trips(arena, &loop->loop), most));
    return work_reaches(arena, work,
                        FORK_CYCLES * (in_turn ? PIPELINE_FORKS : setting.gain->speedup));
}

bool try_time_tiles(Setting setting, Stmt *loop)
{
    const Planner *planner = setting.planner;
    Region *region = planner->region;
    Arena *arena = region->arena;
    Wavefront wavefront;

    if (setting.in_tile || setting.blocked || setting.reordered ||
        loop_has_fewer_trips(arena, loop, 2) ||
        !wavefront_check(region, loop, &wavefront).allowed || !passes_values_on(region, loop))
        return false;

    Work work = work_of(arena, loop->loop.body);
    TileThreads threads = !setting.threads                          ? THREADS_NONE
                          : sweeps_are_parallel(region, &wavefront) ? THREADS_SIDE_BY_SIDE
                                                                    : THREADS_IN_TURN;

    for (guint i = 0; i < work.factors->len; i++)
        if (!expr_is_invariant(work.factors->pdata[i], loop_changes(arena, loop)) ||
            !expr_is_harmless(work.factors->pdata[i]))
            return false;
    if (work.factors->len == 0 && work.cycles < FORK_CYCLES)
        return false;

    Tiling *tiling = wavefront_begin(region, &wavefront, planner->options->target,
                                     work_trips(arena, work), threads);

    setting.in_tile = true;
    setting.threads = false;
    plan_loops(setting, wavefront_step(tiling));
    wavefront_finish(tiling, threads_pay(setting, loop, work, threads));
    setting.gain->outer = true;
    if (threads == THREADS_NONE)
        planner_explain(
            planner, loop,
            decline(arena, loop->span,
                    "its steps run in order, several at a time on each tile of the grid"));
    else
        planner_report_threads(planner, loop,
                               threads == THREADS_IN_TURN
                                   ? "its steps need only near neighbours, so threads follow one "
                                     "another across the grid"
                                   : "its steps need only near neighbours, so each thread makes "
                                     "several on its part of the grid");
    return true;
}
