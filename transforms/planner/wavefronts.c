/* Choosing a wavefront: across the steps of a time loop, or across two loops of one sweep. */
#include "transforms/planner/strategy.h"

#include "analysis/private.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/references.h"
#include "transforms/nest/share.h"
#include "transforms/nest/wavefront.h"
#include "transforms/nest/waves.h"
#include "transforms/vector/loop.h"

enum {
    PIPELINE_FORKS = 12, /* as many as it takes to repay a pipeline */
    STEPS_IN_TURN = 32,  /* to a round, on a grid that is just worth threads */
    STEPS_SIDE_BY_SIDE = 4,
    LEAST_CHUNKS = 4,
    LEAST_CHUNK = 4, /* trips; and where they are streamed */
    LEAST_STREAMED = 128,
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
        if (!array_is_private(region, loop, dep->sink->variable))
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

static bool rounds_by_start(const Stmt *stmt)
{
    return stmt->kind == STMT_DO && stmt->loop.marks && stmt->loop.marks->vector &&
           !vector_is_exact(stmt->loop.marks->vector);
}

/* Where trips hang only on one pivot, the loop streams too fast to be cut into chunks. */
static bool waits_for_neighbours(const Region *region, const Stmt *loop)
{
    const DepGraph *graph = dependences_of(region, loop, DEPS_ARRAYS);

    for (guint i = 0; i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];

        if (dep_carried_by(dep, loop) && dep->levels[0].constant)
            return true;
    }
    return false;
}

bool try_waves(Setting setting, Stmt *loop)
{
    const Planner *planner = setting.planner;
    Region *region = planner->region;
    Arena *arena = region->arena;
    Variables variables;

    if (!setting.threads || setting.blocked || setting.reordered ||
        !sharable_in_waves(region, loop, &variables).allowed)
        return false;

    const Stmt *inner = loop_child(loop);
    Work work = work_of(arena, block_of(arena, loop));

    if (loop_has_fewer_trips(arena, inner, (int64_t)LEAST_CHUNKS * LEAST_CHUNK) ||
        (work.factors->len == 0 && work.cycles < LEAST_CHUNKS * FORK_CYCLES) ||
        !waits_for_neighbours(region, inner) ||
        (loop_is_innermost(inner) && crossed_element(arena, loop, inner)))
        return false;

    Waves *waves = waves_begin(region, loop, &variables);
    Gain within = {.speedup = 1}, *gain = setting.gain;

    setting.threads = false;
    setting.in_tile = true;
    setting.gain = &within;
    plan_loops(setting, waves_tile(waves));

    int least = loop_is_innermost(inner) && within.inner ? LEAST_STREAMED : LEAST_CHUNK;
    double cycles = FORK_CYCLES * within.speedup;
    const Expr *worthwhile = expr_binary(
        arena, OP_AND, work_reaches(arena, work, LEAST_CHUNKS * cycles),
        integer_binary(arena, OP_GE, loop_trips(arena, &inner->loop),
                       expr_integer(arena, INTEGER_TYPE, (int64_t)LEAST_CHUNKS * least)));

    /* A scan rounds by where its chunks start, so one thread has to make the same. */
    if (!block_find(waves_tile(waves), rounds_by_start))
        worthwhile = expr_binary(
            arena, OP_AND, worthwhile,
            expr_binary(arena, OP_GT, expr_threads(arena), expr_integer(arena, INTEGER_TYPE, 1)));
    if (worthwhile->kind != EXPR_LOGICAL || worthwhile->logical)
        planner_report_threads(planner, loop,
                               "its dependences run forward in two loops, so threads follow one "
                               "another through the inner one");
    planner_remark(planner, loop)->plan |= variables.reductions->len > 0 ? PLAN_SCAN : 0;
    waves_finish(waves, worthwhile, work_in_units(arena, work, cycles), least);
    gain_include(gain, within);
    return true;
}
