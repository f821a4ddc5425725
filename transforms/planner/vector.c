#include "transforms/planner/vector.h"

#include "analysis/affine.h"
#include "analysis/contract.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/vector/cost.h"
#include "transforms/vector/describe.h"
#include "transforms/vector/passage.h"
#include "transforms/vector/pieces.h"
#include "transforms/vector/remark.h"
#include "transforms/vector/shape.h"

/* What threads are taken to add, since the trip count that decides it is rarely known. */
static const double THREAD_GAIN = 1.2;

static bool has_intrinsics(const Target *target)
{
    return target->simd != SIMD_NONE && target->simd != SIMD_OMP;
}

/* Whether a lane may do arithmetic that its trip would have skipped. */
static bool speculates(const VectorLoop *vector)
{
    return block_has(vector->trip->loop->loop.body, STMT_IF) ||
           block_has(vector->trip->loop->loop.body, STMT_SELECT) || vector_has(vector, VALUE_AND) ||
           vector_has(vector, VALUE_OR);
}

static Verdict check_portable(Arena *arena, const VectorLoop *vector)
{
    const Trip *trip = vector->trip;

    for (guint i = 0; i < vector->recurrences->len; i++)
        if (is_tested_last(vector_recurrence_at(vector, i)))
            return decline(arena, trip->loop->span, "`omp simd` cannot guard a regrouped product");
    if (vector->schedule.reloads)
        return decline(arena, trip->loop->span,
                       "under `omp simd` its loads would wait for the stores just made");
    if (trip->bail || !vector_only_reduces(vector) || !vector->schedule.forward ||
        vector->schedule.condition)
        return decline(arena, trip->loop->span,
                       "`omp simd` cannot express what its trips pass to one another");
    return allow();
}

static Verdict check_vectors(const Planner *planner, const VectorLoop *vector)
{
    Arena *arena = planner->region->arena;
    const Trip *trip = vector->trip;
    const PlanOptions *options = planner->options;
    Verdict verdict = vector_check_recurrences(planner->region, planner->options, vector);
    int64_t trips = 0;

    if (!verdict.allowed || !vector->schedule.verdict.allowed)
        return vector->schedule.verdict.allowed ? verdict : vector->schedule.verdict;
    if (options->target->simd == SIMD_NONE)
        return decline(arena, trip->loop->span, "vectors are switched off");
    if (trip->structured && (trip->bail || !vector_only_reduces(vector)))
        return decline(arena, trip->loop->span, "its trips pass values on, around an inner loop");
    /* A search changes from vectors to scalars at the ends of pages. */
    if (vector->schedule.read_ahead->len > 0 && vector_has(vector, VALUE_MATH) &&
        options->target->vector_math && !options->strict_fp)
        return decline(arena, trip->loop->span,
                       "the rounding of its math functions would depend on where its arrays lie");
    if (options->trapping && speculates(vector))
        return decline(arena, trip->loop->span,
                       "running both arms of its IF could raise an exception that is trapped");
    if (expr_integer_value(affine_simplify(arena, loop_trips(arena, &trip->loop->loop)), &trips) &&
        trips < vector->lanes && !trip->structured)
        return decline(arena, trip->loop->span, "its trips do not fill a vector");
    if (vector_cycles(vector, options) >= scalar_cycles(vector))
        return decline(arena, trip->loop->span, "vectors would be no faster");
    return has_intrinsics(options->target) ? allow() : check_portable(arena, vector);
}

/* Decides all but the threads. Returns why there are no vectors, if there are none. */
static Verdict complete(const Planner *planner, VectorLoop *vector, const DepGraph *dependences,
                        VectorWish wish)
{
    const PlanOptions *options = planner->options;

    vector_choose_shape(vector, options->target, wish);
    vector->masked_tail &= !options->trapping;
    for (bool again = true; again;) {
        vector->schedule = schedule_of(vector->trip, vector->recurrences, dependences,
                                       vector->lanes, vector->lockstep ? vector->unroll : 1);
        again = !vector->schedule.verdict.allowed && vector->lockstep && vector->unroll > 1;
        vector->unroll = again ? 1 : vector->unroll;
    }
    vector_choose_tail(vector, wish);

    Verdict verdict = check_vectors(planner, vector);

    vector->vectors = verdict.allowed;
    vector->cycles = vector->vectors ? vector_cycles(vector, options) : scalar_cycles(vector);
    return verdict;
}

static bool uses_threads(const Planner *planner, const VectorLoop *vector, VectorWish wish)
{
    bool keeps_rounding = planner->options->strict_fp || planner->options->trapping;

    for (guint i = 0; i < vector->recurrences->len; i++) {
        const Recurrence *recurrence = vector_recurrence_at(vector, i);

        /* Only guessing, which checks its bits, can thread what must not be regrouped. */
        if (keeps_rounding && !recurrence->exact &&
            recurrence_sole_operation(recurrence) != VALUE_CARRIED)
            return false;
    }
    return wish.threads && planner->options->threads && pieces_possible(vector, planner->options);
}

VectorChoice vector_check(const Planner *planner, const Stmt *loop, VectorWish wish)
{
    VectorLoop *vector = vector_describe(planner->region, planner->options, loop, (TripOptions){0});
    const Trip *trip = vector->trip;

    if (trip->obstacle)
        return (VectorChoice){{.span = trip->obstacle_span, .reason = trip->obstacle}, .gain = 1};

    VectorLoop *settled = has_intrinsics(planner->options->target)
                              ? vector_describe_settled(planner->region, planner->options, vector)
                              : NULL;
    const DepGraph none = {.loop = loop, .edges = arena_list(planner->region->arena)};
    const DepGraph *dependences =
        wish.proven ? &none : dependences_of(planner->region, loop, DEPS_ARRAYS);
    Verdict verdict = allow();

    if (settled && complete(planner, settled, dependences, wish).allowed)
        vector = settled;
    else
        verdict = complete(planner, vector, dependences, wish);
    vector->obstacle = verdict;
    vector->threads = uses_threads(planner, vector, wish);
    return (VectorChoice){.verdict = vector->threads ? allow() : verdict,
                          .gain = scalar_cycles(vector) / vector->cycles *
                                  (vector->threads ? THREAD_GAIN : 1),
                          .scan = vector->recurrences->len > 0,
                          .loop = vector};
}

/* ---- Applying ---- */

/* The statements get the graph's multiply-adds, so that a trip rounds alike in either form. */
static Stmt *marked_copy(const Planner *planner, const VectorLoop *vector)
{
    Arena *arena = planner->region->arena;
    Stmt *copy = stmt_copy(arena, vector->trip->loop, NULL, NULL);
    LoopMarks marks = {.vector = vector};

    if (plan_contracts(planner->options))
        block_contract(arena, copy->loop.body);
    copy->loop.marks = vector->vectors ? arena_copy(arena, &marks, sizeof marks) : NULL;
    return copy;
}

/* NULL if the pieces need no first pass. */
static Stmt *totals_loop(const Planner *planner, const VectorLoop *vector)
{
    Arena *arena = planner->region->arena;
    Loop control = vector->trip->loop->loop;
    TripOptions options = {.results = pieces_totalled(arena, vector)};

    if (options.results->len == 0)
        return NULL;
    control.body = pieces_totals_body(arena, vector);

    VectorLoop *totals = vector_describe(planner->region, planner->options,
                                         stmt_do(arena, vector->trip->loop, control), options);

    complete(planner, totals, &(DepGraph){.edges = arena_list(arena)}, (VectorWish){0});
    return marked_copy(planner, totals);
}

void vector_apply(const Planner *planner, Stmt *loop, VectorChoice choice)
{
    Region *region = planner->region;
    const VectorLoop *vector = choice.loop;
    Stmt *marked = marked_copy(planner, vector);

    vector_remark(planner->region, planner_remark(planner, loop), loop, vector);
    region_replace(region, loop,
                   vector->threads ? pieces_apply(planner->region, loop, marked,
                                                  totals_loop(planner, vector), vector)
                                   : block_of(region->arena, marked),
                   NULL);
}
