/* Planning an innermost loop: the cures are tried in turn, and taken back where they do not help.
 *
 * Some rewrites make several loops of one, each simpler than it was. Those are planned in their
 * turn, and the rewrite stays if any of them becomes a vector loop. */
#include "transforms/planner/inner.h"

#include "frontend/walk.h"
#include "transforms/loop/statements.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"
#include "transforms/planner/eligible.h"
#include "transforms/planner/partial.h"

enum { MOST_REWRITES = 4, MOST_VERSIONS = 2 }; /* on the way to any one vector loop */

/* A load of what was stored a trip or two ago stalls, which the estimates of gain leave out. */
static const double stall_factor = 0.6;

typedef struct {
    const Planner *planner;
    VectorWish wish;
    int rewrites, versions;
    bool general; /* the strides have had their version */
} Attempt;

/* ---- Cures that leave one loop ---- */

static bool has_backward_dependence(const Region *region, const Stmt *loop)
{
    const GArray *edges = statement_edges(region, loop);

    for (guint i = 0; i < edges->len; i++) {
        const StatementEdge *edge = &g_array_index(edges, StatementEdge, i);

        if (edge->dep->source->variable->rank > 0 && edge_runs_backward(edge))
            return true;
    }
    return false;
}

/* The textbook's cures, if they turn every dependence on an array forward. */
static Stmt *turned_forward(Region *region, Stmt *loop, bool *forward)
{
    *forward = !has_backward_dependence(region, loop);
    if (*forward || loop->loop.body.count == 1)
        return loop;

    Checkpoint *start = region_checkpoint(region);
    Stmt *cured = loop;

    if (reorder_check(region, cured).allowed)
        cured = rewritten_loop(region, cured, reorder_apply);
    if (has_backward_dependence(region, cured) && temporaries_check(region, cured).allowed) {
        cured = rewritten_loop(region, cured, temporaries_apply_in_scalars);
        if (reorder_check(region, cured).allowed)
            cured = rewritten_loop(region, cured, reorder_apply);
    }
    *forward = !has_backward_dependence(region, cured);
    if (!*forward)
        region_roll_back(region, start);
    return *forward ? cured : loop;
}

static bool pays(VectorChoice choice)
{
    return choice.verdict.allowed && choice.gain > 1;
}

/* The last steps before the vectorizer's own check, for which `loop` is brought up to date. */
static VectorChoice choice_for(const Attempt *attempt, Stmt **loop)
{
    Region *region = attempt->planner->region;
    int64_t step = 0;

    if (!*loop)
        return (VectorChoice){
            .verdict = decline(region->arena, region->source->span, "it has too few trips")};
    if (complex_parts_check(region, *loop).allowed)
        *loop = rewritten_loop(region, *loop, complex_parts_apply);
    if (!expr_integer_value((*loop)->loop.step, &step) && normalize_check(region, *loop).allowed)
        *loop = rewritten_loop(region, *loop, normalize_apply);
    return vector_check(attempt->planner, *loop, attempt->wish);
}

/* Where no dependence runs backward, carrying values in registers is no cure worth naming. */
static Stmt *carried(Region *region, Stmt *loop, bool is_cure)
{
    guint applied = region->applied->len;

    loop = rewritten_loop(region, loop, carry_apply);
    if (!is_cure)
        g_ptr_array_set_size(region->applied, (int)applied);
    return loop;
}

/* Leaves the region with the better of the loop's two forms: with values carried in scalars, or
 * through memory. */
static VectorChoice best_choice(const Attempt *attempt, Stmt **loop)
{
    Region *region = attempt->planner->region;
    bool forward = true;

    if (loop_check_plain(region, *loop).allowed)
        *loop = turned_forward(region, *loop, &forward);
    if (!carry_check(region, *loop).allowed)
        return choice_for(attempt, loop);

    Checkpoint *start = region_checkpoint(region);
    Stmt *as_written = *loop;
    VectorChoice in_memory = choice_for(attempt, loop);

    region_roll_back(region, start);
    *loop = carried(region, as_written, !forward);

    VectorChoice in_scalars = choice_for(attempt, loop);

    if (!pays(in_memory) || (pays(in_scalars) && in_scalars.gain > stall_factor * in_memory.gain))
        return in_scalars;
    region_roll_back(region, start);
    *loop = as_written;
    return choice_for(attempt, loop);
}

static Verdict vectorize(const Attempt *attempt, Stmt *loop)
{
    Region *region = attempt->planner->region;
    Checkpoint *start = region_checkpoint(region);
    VectorChoice choice = best_choice(attempt, &loop);

    if (pays(choice)) {
        vector_apply(attempt->planner, loop, choice);
        return allow();
    }
    region_roll_back(region, start);
    return choice.verdict.allowed ? decline(region->arena, loop->span, "vectors would not pay")
                                  : choice.verdict;
}

/* ---- Rewrites that make several ---- */

static Verdict plan_loop(Attempt attempt, Stmt *loop);

static Verdict plan_rewritten(Attempt attempt, Stmt *loop, Rewrite *rewrite)
{
    Region *region = attempt.planner->region;
    Checkpoint *start = region_checkpoint(region);
    const GPtrArray *loops = rewritten(region, loop, rewrite);
    Verdict verdict = decline(region->arena, loop->span, "it has too few trips");

    attempt.rewrites++;
    for (guint i = 0; i < loops->len; i++) {
        Verdict part = plan_loop(attempt, loops->pdata[i]);

        if (!verdict.allowed)
            verdict = part;
    }
    if (!verdict.allowed)
        region_roll_back(region, start);
    return verdict;
}

/* A rewrite that leaves the loop simpler, and so is made before anything is tried; or NULL. */
static Rewrite *simplification(Attempt *attempt, const Stmt *loop)
{
    const Region *region = attempt->planner->region;

    if (attempt->rewrites >= MOST_REWRITES)
        return NULL;
    if (reverse_stops_early(region, loop))
        return reverse_apply;
    if (induction_check(region, loop).allowed)
        return induction_apply;
    if (wraparound_check(region, loop).allowed)
        return wraparound_apply;
    if (!attempt->general && unit_stride_check(region, loop).allowed) {
        attempt->general = true;
        return unit_stride_apply;
    }
    if (attempt->versions >= MOST_VERSIONS)
        return NULL;
    attempt->versions++;
    if (split_conditions_check(region, loop).allowed)
        return split_apply;
    return unswitch_check(region, loop).allowed ? unswitch_apply : NULL;
}

static Verdict plan_loop(Attempt attempt, Stmt *loop)
{
    const Region *region = attempt.planner->region;
    Attempt simpler = attempt;
    Rewrite *simplify = simplification(&simpler, loop);

    if (simplify && plan_rewritten(simpler, loop, simplify).allowed)
        return allow();

    Verdict verdict = vectorize(&attempt, loop);

    if (verdict.allowed || simplify || attempt.rewrites >= MOST_REWRITES)
        return verdict;
    if (fold_check(region, loop).allowed && plan_rewritten(attempt, loop, fold_apply).allowed)
        return allow();
    if (split_check(region, loop).allowed && plan_rewritten(attempt, loop, split_apply).allowed)
        return allow();
    return verdict;
}

/* A strip is too short for threads, and for versions of its own. */
static bool plan_strip(const Planner *planner, Stmt *loop)
{
    return vectorize(&(Attempt){.planner = planner}, loop).allowed;
}

bool planner_inner_loop(const Planner *planner, Stmt *loop, VectorWish wish)
{
    Attempt attempt = {.planner = planner, .wish = wish};
    Verdict verdict = search_check(planner->region, loop).allowed
                          ? plan_rewritten(attempt, loop, search_apply)
                          : plan_loop(attempt, loop);

    if (verdict.allowed || plan_in_parts(planner, loop, plan_strip))
        return true;

    /* That a call has no vector form does not say why it gets no threads either. */
    Block body = loop->loop.body;

    planner_explain(planner, loop,
                    block_find(body, stmt_has_side_effects)
                        ? helper_can_hold(planner->region->arena, loop)
                        : verdict);
    return false;
}
