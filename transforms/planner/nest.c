/* The planner's walk down a nest. At each loop it tries the strategies in order; the first that
 * succeeds plans the rest of the nest, and where none does the walk goes on to the inner loops. */
#include "transforms/planner/strategy.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/references.h"
#include "transforms/nest/sharable.h"
#include "transforms/nest/transforms.h"
#include "transforms/nest/work.h"
#include "transforms/planner/inner.h"
#include "transforms/planner/minor.h"

int vector_lanes(const Planner *planner, const Stmt *loop)
{
    GPtrArray *elements = block_elements(planner->region->arena, loop->loop.body);
    int64_t widest = 4;

    for (guint i = 0; i < elements->len; i++)
        widest = MAX(widest, ((const Access *)elements->pdata[i])->variable->type.kind);
    return MAX(1, planner->options->target->vector_bytes / (int)widest);
}

bool plan_innermost(Setting setting, Stmt *loop)
{
    int lanes = vector_lanes(setting.planner, loop);
    VectorWish wish = {.threads = setting.threads, .brief = setting.left_over};

    if (!planner_inner_loop(setting.planner, loop, wish))
        return false;
    setting.gain->inner = true;
    setting.gain->speedup = MAX(setting.gain->speedup, lanes);
    return true;
}

bool inner_gains(Setting setting, Stmt *inner)
{
    Planner trial = *setting.planner;
    Checkpoint *checkpoint = region_checkpoint(trial.region);

    trial.remarks = arena_map(trial.region->arena);

    bool gains = plan_innermost((Setting){.planner = &trial, .gain = &(Gain){0}}, inner);

    region_roll_back(trial.region, checkpoint);
    return gains;
}

void gain_include(Gain *gain, Gain within)
{
    *gain = (Gain){gain->inner || within.inner, true, gain->missed,
                   MAX(gain->speedup, within.speedup), MAX(gain->setup, within.setup)};
}

Verdict why_serial(Setting setting, const Stmt *loop)
{
    const Planner *planner = setting.planner;
    Arena *arena = planner->region->arena;
    Variables variables;
    Verdict verdict = sharable(planner->region, loop, loop, &variables);

    if (!verdict.allowed)
        return verdict;
    return decline(arena, loop->span, "%s, but %s",
                   variables.reductions->len > 0 ? "only reductions tie its trips together"
                                                 : "its trips are independent",
                   !planner->options->threads ? "threads are off"
                   : !setting.threads         ? "it runs within the threads of another loop"
                                              : "they are too few or too short for threads");
}

/* A fragment is studied as it was written, so one that is a vector loop already is left that way.
 */
static bool keeps_its_order(const Planner *planner, const Stmt *loop)
{
    if (!planner->region->unit->fragment)
        return false;

    GPtrArray *path = heaviest_path(planner->region, loop);
    VectorChoice choice = vector_check(planner, path->pdata[path->len - 1], (VectorWish){0});

    return path->len == 2 && choice.verdict.allowed && !choice.scan;
}

static void plan_loop(Setting setting, Stmt *loop)
{
    static Strategy *const strategies[] = {try_time_tiles, try_register_tiles, try_waves,
                                           try_fusion,     try_reordering,     try_outer_vectors,
                                           try_jam,        try_taking_turns};

    if (loop_is_innermost(loop) && loop_has_fewer_trips(setting.planner->region->arena, loop, 2)) {
        planner_explain(
            setting.planner, loop,
            decline(setting.planner->region->arena, loop->span, "it makes one trip at most"));
        return;
    }
    if (!block_has(loop->loop.body, STMT_DO)) {
        setting.threads &= !loop_is_minor(setting.planner->region, loop);
        if (!plan_innermost(setting, loop) && !try_threads(setting, loop))
            setting.gain->missed = true;
        return;
    }
    if (try_threads(setting, loop))
        return;

    size_t count = keeps_its_order(setting.planner, loop) ? 0 : G_N_ELEMENTS(strategies);

    for (size_t i = 0; i < count; i++)
        if (strategies[i](setting, loop))
            return;
    planner_explain(setting.planner, loop, why_serial(setting, loop));
    setting.company = heaviest_sweep(setting.planner->region, loop);
    plan_loops(setting, loop->loop.body);
}

/* A rewrite gives the block new items, so this copy goes on showing the loops yet to be planned.
 * Loops that come from no loop of the source only keep the books. */
void plan_loops(Setting setting, Block block)
{
    for (int i = 0; i < block.count; i++) {
        Stmt *stmt = block.items[i];

        if (stmt->kind == STMT_DO && stmt->origin && !stmt->loop.marks)
            plan_loop(setting, stmt);
        for (int k = 0; stmt->kind != STMT_DO && stmt->kind != STMT_HELPER && stmt_block(stmt, k);
             k++)
            plan_loops(setting, *stmt_block(stmt, k));
    }
}

void plan_enclosed(Setting setting, Stmt *enclosure)
{
    setting.gain->outer = true;
    plan_loops(setting, enclosure->branch.then);
    region_disclose(setting.planner->region, enclosure);
}

Gain planner_block(const Planner *planner, Block block, bool threads)
{
    Gain gain = {.speedup = 1};

    plan_loops(
        (Setting){
            .planner = planner, .threads = threads, .company = planner->neighbour, .gain = &gain},
        block);
    return gain;
}
