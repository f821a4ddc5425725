/* The planner's top level. Each outermost loop, or run of loops that fuse, is made a region and
 * planned as a whole; where that fails, or only its innermost loops gain, its inner loops are tried
 * in turn. */
#include "transforms/plan.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/nest/shape.h"
#include "transforms/nest/together.h"
#include "transforms/planner/eligible.h"
#include "transforms/planner/fast_form.h"
#include "transforms/planner/fusion.h"
#include "transforms/planner/inner.h"
#include "transforms/planner/limits.h"
#include "transforms/planner/minor.h"
#include "transforms/planner/nest.h"
#include "transforms/planner/premises.h"
#include "transforms/planner/runs.h"
#include "transforms/planner/team.h"
#include "transforms/planner/views.h"

/* A helper for fewer would keep the values of the loop around it out of registers. */
enum { FEWEST_INNER_TRIPS = 8 };

typedef struct {
    Arena *arena;
    const Plan *plan;
    UnitPlan *result;
    GHashTable *remarks; /* the source's loops to their final Remark */
    PlanOptions options; /* for the loops in hand */
    const Team *team;    /* that runs them; or NULL */
    GHashTable *limits;
    Work neighbour; /* of the loop in hand */
} UnitPlanner;

/* One try at a loop, or at a run of them. Its remarks are drafts until they are adopted. */
typedef struct {
    const UnitPlanner *unit;
    Planner planner;
    const Stmt *loop;
    int fused; /* how many loops of its run have become one; 0 if none were tried */
    Limits limits;
} Attempt;

static void add_remarks(const UnitPlanner *unit, Block block, int depth)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        if (stmt->kind == STMT_DO) {
            Remark *remark = NEW(unit->arena, Remark);

            *remark = (Remark){.loop = stmt,
                               .depth = depth,
                               .transforms = arena_list(unit->arena),
                               .reason = "loop optimization is off",
                               .obstacle = stmt->span};
            g_ptr_array_add(unit->result->remarks, remark);
            g_hash_table_insert(unit->remarks, (void *)stmt, remark);
        }
        for (int k = 0; stmt_block(stmt, k); k++)
            add_remarks(unit, *stmt_block(stmt, k), depth + (stmt->kind == STMT_DO));
    }
}

static void leave_serial(const UnitPlanner *unit, const Stmt *loop, Verdict why)
{
    Remark *remark = g_hash_table_lookup(unit->remarks, loop);

    remark->reason = why.reason;
    remark->obstacle = why.span.file ? why.span : loop->span;
    remark->blame = why.blame;
}

/* NULL asks about any loop. */
static bool was_unrolled(const Region *region, const Stmt *loop)
{
    for (guint i = 0; i < region->applied->len; i++) {
        const Applied *applied = region->applied->pdata[i];

        if ((!loop || applied->loop == loop) && g_str_equal(applied->transform, "unroll"))
            return true;
    }
    return false;
}

static Verdict drafted_reason(const Attempt *attempt, const Stmt *loop)
{
    const Remark *draft = planner_remark(&attempt->planner, loop);

    if (!draft->reason && was_unrolled(attempt->planner.region, loop))
        return decline(attempt->unit->arena, loop->span,
                       "it is short, and is unrolled into the loop around it");
    if (draft->reason)
        return (Verdict){.span = draft->obstacle, .reason = draft->reason, .blame = draft->blame};
    return decline(attempt->unit->arena, loop->span, "its work is done by the loops made from it");
}

static bool adopt_reason(Stmt *stmt, void *data)
{
    const Attempt *attempt = data;

    if (stmt->kind == STMT_DO)
        leave_serial(attempt->unit, stmt, drafted_reason(attempt, stmt));
    return true;
}

static bool adopt_remark(Stmt *stmt, void *data)
{
    const Attempt *attempt = data;
    const GPtrArray *applied = attempt->planner.region->applied;

    if (stmt->kind != STMT_DO)
        return true;

    Remark *remark = g_hash_table_lookup(attempt->unit->remarks, stmt);
    const Remark *draft = planner_remark(&attempt->planner, stmt);

    adopt_reason(stmt, data);
    remark->plan = draft->plan;
    remark->fast = stmt == attempt->loop ? attempt->planner.region : NULL;
    if (remark->plan)
        remark->obstacle = (Span){0};
    for (guint i = 0; i < applied->len + draft->transforms->len; i++) {
        const Applied *step = i < applied->len ? applied->pdata[i] : NULL;
        const char *name = step ? step->transform : draft->transforms->pdata[i - applied->len];

        if ((!step || step->loop == stmt) &&
            !g_ptr_array_find_with_equal_func(remark->transforms, name, g_str_equal, NULL))
            g_ptr_array_add(remark->transforms, (void *)name);
    }
    return true;
}

typedef enum { FAST, DECLINED, ONLY_INNERMOST } Outcome;

static int count_loops(Block run)
{
    int count = 0;

    for (int i = 0; i < run.count; i++)
        count += run.items[i]->kind == STMT_DO;
    return count;
}

static Outcome plan_region(Attempt *attempt, Block *result)
{
    const Planner *planner = &attempt->planner;
    Region *region = planner->region;
    Arena *arena = region->arena;
    Block source = region->run;
    bool innermost = !block_has(attempt->loop->loop.body, STMT_DO);
    Work work = work_of(arena, region->body);
    Verdict verdict = region_take_views(region);

    if (verdict.allowed) {
        if (!innermost)
            control_keep_counters(region);
        planner_prepare(planner);
        verdict = region_matters(region);
    }
    if (!verdict.allowed) {
        leave_serial(attempt->unit, attempt->loop, verdict);
        return DECLINED;
    }
    if (!innermost)
        assume_premises(region, planner->options->threads);
    for (int i = 0; !innermost && verdict.allowed && i < region->body.count; i++)
        verdict = helper_can_hold(arena, region->body.items[i]);

    Overlap overlap = verdict.allowed ? overlap_tests(region) : (Overlap){.verdict = verdict};

    if (!overlap.verdict.allowed && !innermost) {
        leave_serial(attempt->unit, attempt->loop, overlap.verdict);
        return DECLINED;
    }

    attempt->fused = planner_fuse(planner);
    if (source.count > 1 && attempt->fused < count_loops(source))
        return DECLINED;

    /* A dependence makes a better reason than a possible overlap, so a single loop is planned. */
    Gain gain = planner_block(planner, region->body, planner->options->threads);

    if (!gain.outer &&
        (!gain.inner || (!innermost && gain.missed && !was_unrolled(region, NULL)))) {
        block_walk(source, adopt_reason, attempt);
        return ONLY_INNERMOST;
    }

    keep_threads_together(region, region->body);
    if (attempt->limits.steps > 0 && attempt->limits.steps <= region->applied->len)
        region->body = ((const Applied *)region->applied->pdata[attempt->limits.steps - 1])->result;
    verdict = overlap.verdict.allowed ? fast_form(planner, work, gain.setup, overlap, result)
                                      : overlap.verdict;
    if (!verdict.allowed) {
        leave_serial(attempt->unit, attempt->loop, verdict);
        return DECLINED;
    }
    block_walk(source, adopt_remark, attempt);
    return FAST;
}

static Verdict check_loop(const UnitPlanner *unit, const Stmt *loop)
{
    const Remark *remark = g_hash_table_lookup(unit->remarks, loop);
    Verdict verdict = limits_check(unit->arena, unit->limits, loop);

    if (verdict.allowed && loop->seldom)
        verdict = decline(unit->arena, loop->span,
                          "it is a second pass, for arrays of only NaNs and infinities");
    if (verdict.allowed)
        verdict = region_can_hold(unit->arena, loop);
    if (verdict.allowed && loop_is_innermost(loop) &&
        loop_has_fewer_trips(unit->arena, loop, remark->depth > 1 ? FEWEST_INNER_TRIPS : 2))
        verdict = decline(unit->arena, loop->span,
                          "it is so short that the C compiler does best to unroll it");
    return verdict.allowed && unit->team ? team_check(unit->arena, unit->team, loop) : verdict;
}

static Outcome plan_run(const UnitPlanner *unit, Block run, Block *result, int *fused)
{
    Limits limits = run_limits(unit->limits, run);
    const PlanOptions *options = limits_options(unit->arena, limits, &unit->options);
    const Stmt *loop = run.items[0];

    for (int i = 0; i < run.count; i++) {
        Verdict verdict = run.items[i]->kind == STMT_DO ? check_loop(unit, run.items[i]) : allow();

        if (!verdict.allowed) {
            leave_serial(unit, run.items[i], verdict);
            return DECLINED;
        }
    }

    Unit *owner = unit->result->unit;
    guint symbols = owner->symbols->len;
    Region *region = region_new(unit->arena, unit->plan->facts, owner, loop,
                                options->strict_fp || options->trapping);
    Attempt attempt = {
        unit, {options, region, arena_map(unit->arena), unit->neighbour}, loop, 0, limits};

    region->keeps_history = options->history;
    region_extend(region, run);

    Outcome outcome = plan_region(&attempt, result);

    if (outcome != FAST)
        g_ptr_array_set_size(owner->symbols, (int)symbols);
    *fused = attempt.fused;
    return outcome;
}

/* Plans the loop that `*rest` starts with, and as many of the next as fuse with it. Cuts `*rest`
 * down to what the outcome is for. */
static Outcome plan_loop(const UnitPlanner *unit, Block *rest, Block *result)
{
    for (int loops = INT_MAX;;) {
        int fused = 0;

        *rest = run_at(*rest, loops);
        loops = count_loops(*rest);

        Outcome outcome = plan_run(unit, *rest, result, &fused);

        if (outcome == FAST || loops == 1)
            return outcome;
        loops = fused == 0 ? loops - 1 : fused < loops ? fused : 1;
    }
}

static Block plan_block(const UnitPlanner *unit, Block block, bool only_innermost);

/* The source has chosen its threads, so its loops get none of ours. */
static Block plan_construct(const UnitPlanner *unit, const OpenMp *construct)
{
    UnitPlanner within = *unit;
    Remark *shared = g_hash_table_lookup(unit->remarks, team_shared_loop(construct));

    within.options.threads = false;
    within.team = &(Team){construct, unit->team};

    Block planned = plan_block(&within, construct->body, false);

    if (shared) {
        shared->reason = shared->plan ? shared->reason : "its OpenMP directive shares it out";
        shared->plan |= PLAN_THREADS;
        shared->obstacle = (Span){0};
        shared->blame = (Blame){0};
    }
    return planned;
}

static Block plan_block(const UnitPlanner *unit, Block block, bool only_innermost)
{
    Block planned = NO_STATEMENTS;

    if (!block_has(block, STMT_DO))
        return block;
    for (int i = 0; i < block.count; i++) {
        Stmt *stmt = block.items[i];
        Outcome outcome = only_innermost ? ONLY_INNERMOST : DECLINED;
        Block fast = NO_STATEMENTS, run = block_slice(block, i, block.count);

        if (stmt->kind == STMT_DO && !(only_innermost && block_has(stmt->loop.body, STMT_DO))) {
            UnitPlanner own = *unit;

            own.neighbour = neighbouring_sweep(unit->arena, block, i);
            outcome = plan_loop(&own, &run, &fast);
        }
        if (outcome == FAST) {
            block_append(unit->arena, &planned, fast);
            i += run.count - 1;
            continue;
        }
        if (stmt_block(stmt, 0))
            stmt = stmt_rewrite(unit->arena, stmt, NULL, NULL);
        for (int k = 0; stmt_block(stmt, k); k++)
            *stmt_block(stmt, k) =
                stmt->kind == STMT_OPENMP
                    ? plan_construct(unit, stmt->openmp)
                    : plan_block(unit, *stmt_block(stmt, k), outcome == ONLY_INNERMOST);
        block_add(unit->arena, &planned, stmt);
    }
    return planned;
}

static UnitPlan *plan_body(Arena *arena, const Plan *plan, Unit *unit, Block body)
{
    UnitPlanner planner = {.arena = arena,
                           .plan = plan,
                           .result = NEW(arena, UnitPlan),
                           .remarks = arena_map(arena),
                           .options = plan->options,
                           .limits = limits_of(arena, unit->body, plan->options.limits)};

    *planner.result = (UnitPlan){.unit = unit, .body = body, .remarks = arena_list(arena)};
    planner.result->strict = limits_any_strict(planner.limits);
    add_remarks(&planner, body, 1);
    if (plan->options.optimize)
        planner.result->body = plan_block(&planner, body, false);
    return planner.result;
}

UnitPlan *plan_statement(Arena *arena, const Plan *plan, Unit *unit, Stmt *stmt)
{
    return plan_body(arena, plan, unit, block_of(arena, stmt));
}

static UnitPlan *plan_unit(Arena *arena, const Plan *plan, Unit *unit)
{
    if (plan->options.optimize) {
        unit_count_loops(arena, unit);
        unit_gather_runs(unit);
    }
    return plan_body(arena, plan, unit, unit->body);
}

Plan *plan_program(Arena *arena, const Program *program, const PlanOptions *options)
{
    Plan *plan = NEW(arena, Plan);

    *plan = (Plan){*options, facts_new(arena, program), arena_list(arena)};
    for (guint i = 0; i < program->units->len; i++)
        g_ptr_array_add(plan->units, plan_unit(arena, plan, program->units->pdata[i]));
    return plan;
}
