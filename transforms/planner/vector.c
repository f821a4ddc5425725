#include "transforms/planner/vector.h"

#include "analysis/affine.h"
#include "analysis/contract.h"
#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/vector/passage.h"
#include "transforms/vector/pieces.h"

#include <math.h>

/* What threads are taken to add, since the trip count that decides it is rarely known. */
static const double THREAD_GAIN = 1.2;

static bool contracts(const PlanOptions *options)
{
    return options->contract && options->target->fma;
}

static bool has_intrinsics(const Target *target)
{
    return target->simd != SIMD_NONE && target->simd != SIMD_OMP;
}

static const Recurrence *recurrence_at(const VectorLoop *vector, guint index)
{
    return vector->recurrences->pdata[index];
}

static const Value *value_at(const VectorLoop *vector, guint id)
{
    return vector->trip->graph->values->pdata[id];
}

static bool has_live(const VectorLoop *vector, ValueKind kind)
{
    for (guint id = 0; id < vector->trip->graph->values->len; id++)
        if (value_at(vector, id)->live && value_at(vector, id)->kind == kind)
            return true;
    return false;
}

static bool packs(const VectorLoop *vector)
{
    for (guint i = 0; i < vector->recurrences->len; i++)
        if (recurrence_at(vector, i)->counted)
            return true;
    return false;
}

/* ---- Recurrences ---- */

/* A temporary is called by what it stands for. */
static const char *source_name(Arena *arena, const Recurrence *recurrence)
{
    const Symbol *scalar = recurrence->carried[recurrence->lag - 1]->symbol;

    return scalar->temporary && scalar->value ? fortran_expr(arena, scalar->value) : scalar->name;
}

static Verdict check_recurrence(const Planner *planner, const VectorLoop *vector,
                                const Recurrence *recurrence)
{
    Arena *arena = planner->region->arena;
    const Value *carried = recurrence->carried[0];
    const char *name = source_name(arena, recurrence);
    Span span = carried->next->stmt->span;

    if (!recurrence->op)
        return decline(arena, span, "the recurrence on %s is not one whose trips compose", name);
    if (recurrence->lag > vector->lanes)
        return decline(arena, span, "the recurrence on %s reaches back beyond a vector", name);
    if (!recurrence->exact && (planner->options->strict_fp || planner->options->trapping))
        return decline(arena, span, "regrouping the recurrence on %s would change its %s", name,
                       planner->options->strict_fp ? "rounding" : "exceptions");
    if (vector->trip->structured && !recurrence->reduction)
        return decline(arena, span, "the recurrence on %s runs past an inner loop", name);
    if (!recurrence->exact && vector->trip->exits)
        return decline(arena, span, "the rounding of %s would depend on where a search stops",
                       name);
    return allow();
}

static Verdict check_recurrences(const Planner *planner, const VectorLoop *vector)
{
    for (guint i = 0; i < vector->recurrences->len; i++) {
        Verdict verdict = check_recurrence(planner, vector, recurrence_at(vector, i));

        if (!verdict.allowed)
            return verdict;
    }
    return allow();
}

static VectorLoop *describe(const Planner *planner, const Stmt *loop, TripOptions options)
{
    VectorLoop *vector = NEW(planner->region->arena, VectorLoop);

    options.contract = contracts(planner->options);

    Trip *trip = trip_of(planner->region, loop, options);

    vector->trip = trip;
    vector->recurrences = trip->obstacle ? arena_list(trip->graph->arena) : recurrences_of(trip);
    for (guint i = 0; i < vector->recurrences->len; i++) {
        Recurrence *recurrence = vector->recurrences->pdata[i];

        /* Which of two zeros an extremum keeps depends on their order. What fails a last test
         * is redone by the scalar loop, which nothing else may have got ahead of. */
        if ((planner->options->strict_fp && lane_is_real(recurrence->carried[0]->type)) ||
            (is_tested_last(recurrence) && (has_live(vector, VALUE_STORE) || packs(vector))))
            recurrence->reduction = recurrence->chained = false;
        for (int row = 0; is_scan(recurrence) && row < recurrence_size(recurrence); row++) {
            value_keep(recurrence->offset[row]);
            for (int column = 0; column < recurrence_size(recurrence); column++)
                if (recurrence->scale[row][column] != &scan_unit)
                    value_keep(recurrence->scale[row][column]);
        }
    }
    for (guint id = 0; id < trip->graph->values->len; id++)
        vector->wide |= value_at(vector, id)->live && lane_bytes(value_at(vector, id)->type) == 8;
    vector->lanes = MAX(1, planner->options->target->vector_bytes / (vector->wide ? 8 : 4));
    return vector;
}

/* Whether the recurrence compares against itself, as an extremum does, and so may settle. */
static bool may_settle(const Recurrence *recurrence)
{
    for (guint i = 0; i < recurrence->members->len; i++) {
        const Value *member = recurrence->members->pdata[i];

        if (member->kind == VALUE_LT || member->kind == VALUE_LE ||
            ((member->kind == VALUE_MAX || member->kind == VALUE_MIN) && !member->any_order))
            return true;
    }
    return false;
}

typedef struct {
    const Recurrence *recurrence;
    GPtrArray *rare;
} RareSearch;

static bool find_rare(Stmt *stmt, void *data)
{
    const RareSearch *search = data;

    for (int i = 0; stmt->kind == STMT_ASSIGN && i < search->recurrence->order; i++)
        if (stmt->assign.target->symbol == search->recurrence->carried[i]->symbol)
            g_ptr_array_add(search->rare, stmt);
    return true;
}

/* A new extremum turns up about log N times in N trips. Taking it for granted that none does
 * leaves a loop with no recurrence, and the scalar loop keeps Fortran's choice among ties and
 * NaNs. NULL if that is no better than the loop as it was described. */
static VectorLoop *describe_settled(const Planner *planner, const VectorLoop *whole)
{
    RareSearch search = {.rare = arena_list(planner->region->arena)};

    for (guint i = 0; i < whole->recurrences->len; i++) {
        search.recurrence = recurrence_at(whole, i);
        if (!search.recurrence->reduction && may_settle(search.recurrence) &&
            (!has_live(whole, VALUE_STORE) || whole->recurrences->len > 1 ||
             !check_recurrence(planner, whole, search.recurrence).allowed))
            block_walk(whole->trip->loop->loop.body, find_rare, &search);
    }
    if (search.rare->len == 0)
        return NULL;

    VectorLoop *settled = describe(planner, whole->trip->loop, (TripOptions){.rare = search.rare});

    if (settled->trip->obstacle || !check_recurrences(planner, settled).allowed)
        return NULL;
    if (search.rare->len == 1 && settled->trip->bail)
        settled->contest = contest_of(whole->recurrences, settled->trip, search.rare->pdata[0]);
    return settled;
}

/* ---- The shape of the vector loop ---- */

static int operations(const VectorLoop *vector)
{
    int count = 0;

    for (guint id = 0; id < vector->trip->graph->values->len; id++)
        count += value_at(vector, id)->live && !value_at(vector, id)->invariant;
    return count;
}

/* Enough vectors to a step to hide the latency of what is carried, and no more than the registers
 * hold. */
static int choose_unroll(const VectorLoop *vector, const Target *target, VectorWish wish)
{
    int scanned = 0, reductions = 0, size = operations(vector);

    for (guint i = 0; i < vector->recurrences->len; i++) {
        const Recurrence *recurrence = recurrence_at(vector, i);

        reductions += recurrence->reduction || recurrence->chained ? recurrence->order : 0;
        scanned += is_scan(recurrence) && !recurrence->chained ? recurrence_size(recurrence) : 0;
    }
    if (packs(vector) || has_live(vector, VALUE_MATH) || size > 60)
        return 1;
    if (vector->trip->structured)
        return size <= 2 * target->registers ? 2 : 1;
    if (scanned > 0)
        return CLAMP((scanned == 1 && size <= 6 ? 32 : 16) / vector->lanes, size <= 24 ? 4 : 2,
                     MOST_COPIES);
    if (vector->trip->bail)
        return size <= 16 ? 4 : 2;
    if (reductions == 0 || wish.brief || (reductions >= 4 && size > 32))
        return 1;
    if (reductions == 1 && size <= 8)
        return wish.threads ? 8 : 4;
    return reductions <= 2 && size <= 24 ? 4 : 2;
}

static bool only_reduces(const VectorLoop *vector)
{
    for (guint i = 0; i < vector->trip->carried->len; i++) {
        const Recurrence *recurrence = vector_recurrence(vector, vector->trip->carried->pdata[i]);

        if (!recurrence || !recurrence->reduction)
            return false;
    }
    return true;
}

/* The reference whose accesses gain most from not straddling cache lines: a store if there is one.
 * Vector math functions would round the trips ahead of the edge differently. */
static const Reference *choose_aligned(const VectorLoop *vector)
{
    const Value *best = NULL;

    if (vector->trip->structured || vector->trip->exits || has_live(vector, VALUE_MATH))
        return NULL;
    for (guint id = 0; id < vector->trip->graph->values->len; id++) {
        const Value *value = value_at(vector, id);

        if (value->live && value->reference && value->reference->layout == LAYOUT_ASCENDING &&
            lane_bytes(value->type) == (vector->wide ? 8 : 4) &&
            value->reference->array->type.base != TYPE_COMPLEX &&
            (!best || (value->kind == VALUE_STORE && best->kind == VALUE_LOAD)))
            best = value;
    }
    return best && (best->kind == VALUE_STORE || vector_is_exact(vector)) ? best->reference : NULL;
}

static void choose_shape(VectorLoop *vector, const Target *target, VectorWish wish)
{
    const Trip *trip = vector->trip;
    bool chains = false, scans = false;

    vector->guarded = trip->bail != NULL;
    vector->lockstep = trip->structured || trip->bail;
    for (guint i = 0; i < vector->recurrences->len; i++) {
        const Recurrence *recurrence = recurrence_at(vector, i);

        vector->lockstep |= is_scan(recurrence);
        vector->guarded |=
            is_scan(recurrence) && !recurrence->chained && recurrence_guard(recurrence);
        chains |= recurrence->chained;
        scans |= is_scan(recurrence);
    }
    vector->unroll = wish.unroll > 0 && trip->structured ? MIN(wish.unroll, MOST_COPIES)
                                                         : choose_unroll(vector, target, wish);
    /* A scan of one short vector is no faster than a light scalar loop. */
    vector->single_vectors =
        !chains && (!scans || vector->lanes >= 8 || scalar_cycles(vector) >= 8);
    vector->long_running = wish.threads;
    vector->aligned = vector->long_running ? choose_aligned(vector) : NULL;
    vector->masked_tail = !vector->guarded && only_reduces(vector) &&
                          (target->cheap_masks || trip->structured || has_live(vector, VALUE_MATH));
}

/* Whether a lane may do arithmetic that its trip would have skipped. */
static bool speculates(const VectorLoop *vector)
{
    return block_has(vector->trip->loop->loop.body, STMT_IF) ||
           block_has(vector->trip->loop->loop.body, STMT_SELECT) || has_live(vector, VALUE_AND) ||
           has_live(vector, VALUE_OR);
}

static Verdict check_portable(Arena *arena, const VectorLoop *vector)
{
    const Trip *trip = vector->trip;

    for (guint i = 0; i < vector->recurrences->len; i++)
        if (is_tested_last(recurrence_at(vector, i)))
            return decline(arena, trip->loop->span, "`omp simd` cannot guard a regrouped product");
    if (trip->bail || !only_reduces(vector) || !vector->schedule.forward ||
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
    Verdict verdict = check_recurrences(planner, vector);
    int64_t trips = 0;

    if (!verdict.allowed || !vector->schedule.verdict.allowed)
        return vector->schedule.verdict.allowed ? verdict : vector->schedule.verdict;
    if (options->target->simd == SIMD_NONE)
        return decline(arena, trip->loop->span, "vectors are switched off");
    if (trip->structured && (trip->bail || !only_reduces(vector)))
        return decline(arena, trip->loop->span, "its trips pass values on, around an inner loop");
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

    choose_shape(vector, options->target, wish);
    vector->masked_tail &= !options->trapping;
    for (bool again = true; again;) {
        vector->schedule = schedule_of(vector->trip, vector->recurrences, dependences,
                                       vector->lanes * (vector->lockstep ? vector->unroll : 1));
        again = !vector->schedule.verdict.allowed && vector->lockstep && vector->unroll > 1;
        vector->unroll = again ? 1 : vector->unroll;
    }
    Verdict verdict = check_vectors(planner, vector);

    vector->vectors = verdict.allowed;
    vector->cycles = vector->vectors ? vector_cycles(vector, options) : scalar_cycles(vector);
    return verdict;
}

static bool uses_threads(const Planner *planner, const VectorLoop *vector, VectorWish wish)
{
    bool keeps_rounding = planner->options->strict_fp || planner->options->trapping;

    for (guint i = 0; i < vector->recurrences->len; i++) {
        const Recurrence *recurrence = recurrence_at(vector, i);

        /* Only guessing, which checks its bits, can thread what must not be regrouped. */
        if (keeps_rounding && !recurrence->exact &&
            recurrence_sole_operation(recurrence) != VALUE_CARRIED)
            return false;
    }
    return wish.threads && planner->options->threads && pieces_possible(vector, planner->options);
}

VectorChoice vector_check(const Planner *planner, const Stmt *loop, VectorWish wish)
{
    VectorLoop *vector = describe(planner, loop, (TripOptions){0});
    const Trip *trip = vector->trip;

    if (trip->obstacle)
        return (VectorChoice){{.span = trip->obstacle_span, .reason = trip->obstacle}, .gain = 1};

    VectorLoop *settled =
        has_intrinsics(planner->options->target) ? describe_settled(planner, vector) : NULL;
    const DepGraph none = {.loop = loop, .edges = arena_list(planner->region->arena)};
    const DepGraph *dependences =
        wish.proven ? &none : dependences_of(planner->region, loop, DEPS_ARRAYS);
    Verdict verdict = allow();

    if (settled && complete(planner, settled, dependences, wish).allowed)
        vector = settled;
    else
        verdict = complete(planner, vector, dependences, wish);
    vector->obstacle = verdict.reason;
    vector->threads = uses_threads(planner, vector, wish);
    return (VectorChoice){.verdict = vector->threads ? allow() : verdict,
                          .gain = scalar_cycles(vector) / vector->cycles *
                                  (vector->threads ? THREAD_GAIN : 1),
                          .scan = vector->recurrences->len > 0,
                          .loop = vector};
}

/* ---- Applying ---- */

static bool contract_statement(Stmt *stmt, void *arena)
{
    if (stmt->kind == STMT_ASSIGN)
        stmt->assign.value = expr_contract(arena, stmt->assign.value);
    if (stmt->kind == STMT_IF)
        stmt->branch.condition = expr_contract(arena, stmt->branch.condition);
    return true;
}

/* The statements get the graph's multiply-adds, so that a trip rounds alike in either form. */
static Stmt *marked_copy(const Planner *planner, const VectorLoop *vector)
{
    Arena *arena = planner->region->arena;
    Stmt *copy = stmt_copy(arena, vector->trip->loop, NULL, NULL);
    LoopMarks marks = {.vector = vector};

    if (contracts(planner->options))
        block_walk(copy->loop.body, contract_statement, arena);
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

    VectorLoop *totals = describe(planner, stmt_do(arena, vector->trip->loop, control), options);

    complete(planner, totals, &(DepGraph){.edges = arena_list(arena)}, (VectorWish){0});
    return marked_copy(planner, totals);
}

/* The textbook's name for what a recurrence needs. */
static const char *cure_of(const Recurrence *recurrence)
{
    if (recurrence->counted)
        return "pack";
    if (recurrence->reduction)
        return "reduction";
    if (recurrence_sole_operation(recurrence) != VALUE_CARRIED ||
        recurrence->op->scale == VALUE_AND)
        return "cascade";
    return "cyclic-reduction";
}

static const char *explain(Arena *arena, const VectorLoop *vector)
{
    GString *text = arena_string(arena);

    if (!vector->vectors)
        return arena_printf(arena, "threads take pieces of it, though %s", vector->obstacle);
    for (guint i = 0; i < vector->recurrences->len; i++) {
        const Recurrence *recurrence = recurrence_at(vector, i);

        g_string_append_printf(text, "%s is %s; ", source_name(arena, recurrence),
                               recurrence->counted            ? "a count of packed elements"
                               : recurrence->reduction        ? "a reduction"
                               : recurrence_guard(recurrence) ? "a guarded scan"
                                                              : "a scan");
    }
    if (vector->trip->bail)
        g_string_append_printf(text, "the scalar loop takes the trips near %s; ",
                               vector->trip->exits ? "the exit" : "a new extremum");
    g_string_append_printf(text, "every %sdependence runs forward%s", text->len > 0 ? "other " : "",
                           vector->schedule.condition ? ", as a test at run time shows" : "");
    if (vector->trip->loop->loop.independent)
        g_string_append(text, ", on the word of its directive");
    return text->str;
}

static bool expands(const VectorLoop *vector)
{
    for (guint i = 0; i < vector->trip->privates->len; i++)
        if (!((const Symbol *)vector->trip->privates->pdata[i])->temporary)
            return !vector->trip->structured;
    for (guint i = 0; i < vector->trip->carried->len; i++) {
        const Value *carried = vector->trip->carried->pdata[i];

        if (!vector_recurrence(vector, carried) && !carried->symbol->temporary)
            return true;
    }
    return false;
}

void vector_apply(const Planner *planner, Stmt *loop, VectorWish wish G_GNUC_UNUSED,
                  VectorChoice choice)
{
    Region *region = planner->region;
    const VectorLoop *vector = choice.loop;
    Remark *remark = planner_remark(planner, loop);
    Stmt *marked = marked_copy(planner, vector);

    if (expands(vector))
        region_record(region, loop, "expand");
    for (guint i = 0; i < vector->recurrences->len; i++) {
        const Recurrence *recurrence = recurrence_at(vector, i);

        if (vector->vectors || recurrence_sole_operation(recurrence) != VALUE_CARRIED) {
            region_record(region, loop, cure_of(recurrence));
            remark->plan |= PLAN_SCAN;
        }
    }
    /* A vector loop's reason is not to be displaced by that of a part which only has threads. */
    if (vector->vectors || !(remark->plan & PLAN_VECTOR))
        remark->reason = explain(region->arena, vector);
    remark->plan |= (vector->vectors ? PLAN_VECTOR : 0) | (vector->threads ? PLAN_THREADS : 0);
    region_replace(region, loop,
                   vector->threads
                       ? pieces_apply(planner, loop, marked, totals_loop(planner, vector), vector)
                       : block_of(region->arena, marked),
                   NULL);
}
