/* Scheduling by topological sort. An operation follows its operands, and the sink of a dependence
 * follows its source. A test that can abandon the vector comes before every store, so that the
 * scalar loop can take the same trips from their start. */
#include "transforms/vector/schedule.h"

#include "analysis/affine.h"
#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/vector/interleave.h"

enum { LONGEST_OVERHANG = 16 };

typedef struct {
    Arena *arena;
    const Trip *trip;
    int width;
    Graph *edges;
    GPtrArray *accesses; /* of Value: the live loads and stores */
    GPtrArray *idle;     /* of Value: the loads that nothing needs */
    GArray *constraints; /* of Constraint */
    Overhang overhang;
    bool only_overhangs;
    Schedule schedule;
} Scheduler;

typedef struct {
    const Dependence *dependence;
    const Value *source, *sink;
} Constraint;

static void precede(Scheduler *scheduler, const Value *first, const Value *second)
{
    if (first && first != &scan_unit && first != second)
        graph_connect(scheduler->edges, first->id, second->id);
}

static void precede_stores(Scheduler *scheduler, const Value *test)
{
    for (guint i = 0; i < scheduler->accesses->len; i++) {
        const Value *access = scheduler->accesses->pdata[i];

        if (access->kind == VALUE_STORE)
            precede(scheduler, test, access);
    }
}

static void refuse(Scheduler *scheduler, Verdict verdict)
{
    if (scheduler->schedule.verdict.allowed)
        scheduler->schedule.verdict = verdict;
}

/* ---- Values ---- */

/* A scan runs in the place of its first carried scalar, and gives all that is on its cycle. */
static void connect_scan(Scheduler *scheduler, const Recurrence *recurrence)
{
    const Value *first = recurrence->carried[0];

    for (int row = 0; row < recurrence_size(recurrence); row++) {
        precede(scheduler, recurrence->offset[row], first);
        for (int column = 0; column < recurrence_size(recurrence); column++)
            precede(scheduler, recurrence->scale[row][column], first);
    }
    for (guint i = 0; i < recurrence->members->len; i++) {
        const Value *member = recurrence->members->pdata[i];

        precede(scheduler, first, member);
        for (int j = 0; j < member->count; j++)
            if (!list_has(recurrence->members, member->operands[j]))
                precede(scheduler, member->operands[j], first);
    }
    if (recurrence_guard(recurrence))
        precede_stores(scheduler, first);
}

static void connect_values(Scheduler *scheduler, const GPtrArray *recurrences)
{
    const GPtrArray *values = scheduler->trip->graph->values;

    for (guint id = 0; id < values->len; id++) {
        const Value *value = values->pdata[id];

        if (!value->live)
            continue;
        for (int i = 0; i < value->count; i++)
            precede(scheduler, value->operands[i], value);
        precede(scheduler, value->after, value);
        if (value->next && !recurrence_through(recurrences, value))
            precede(scheduler, value->next, value);
    }
    precede_stores(scheduler, scheduler->trip->bail);
    for (guint i = 0; i < recurrences->len; i++)
        if (is_scan(recurrences->pdata[i]))
            connect_scan(scheduler, recurrences->pdata[i]);
}

/* ---- Running ahead of a bail ---- */

static void mark_needed(const Value *value, bool *needed)
{
    if (!value || needed[value->id])
        return;
    needed[value->id] = true;
    for (int i = 0; i < value->count; i++)
        mark_needed(value->operands[i], needed);
    mark_needed(value->next, needed);
    mark_needed(value->after, needed);
}

/* Lanes beyond the one that bails hold trips that the source does not make, or makes with other
 * values. A load for them is safe if it stays on a page that the first lane reads. */
static bool can_run_ahead(const Scheduler *scheduler, const Value *value, const GPtrArray *changed)
{
    const Reference *reference = value->reference;

    if (value->kind == VALUE_DIVIDE || !value_is(value->operands[0], 1))
        return false;
    if (!reference || reference->layout == LAYOUT_FIXED)
        return true;
    if (scheduler->trip->exits)
        return reference->layout == LAYOUT_ASCENDING || reference->layout == LAYOUT_DESCENDING;
    for (int i = 0; i < reference->array->rank; i++)
        if (!reference->subscripts[i].slope ||
            !expr_is_invariant(reference->subscripts[i].formula, changed))
            return false;
    return true;
}

static void connect_bails(Scheduler *scheduler)
{
    const Trip *trip = scheduler->trip;
    bool *needed = NEW_ARRAY(scheduler->arena, bool, trip->graph->values->len);
    GPtrArray *changed = variables_written(scheduler->arena, trip->loop->loop.body);

    mark_needed(trip->bail, needed);
    for (guint id = 0; id < trip->graph->values->len; id++) {
        const Value *value = trip->graph->values->pdata[id];

        if (!value->live || !value_may_fault(value))
            continue;
        if (!needed[id])
            precede(scheduler, trip->bail, value);
        else if (!can_run_ahead(scheduler, value, changed))
            refuse(scheduler, decline(scheduler->arena, value->stmt->span,
                                      "running this ahead of the loop's test could fault"));
        else if (trip->exits && value->reference && value->reference->layout != LAYOUT_FIXED)
            g_ptr_array_add(scheduler->schedule.read_ahead, (Value *)value);
    }
}

/* ---- Memory ---- */

/* NULL if no more than `skip` of these values serve the access. */
static const Value *access_for(const GPtrArray *values, const Access *access, guint skip)
{
    for (guint i = 0; i < values->len; i++) {
        const Value *value = values->pdata[i];
        const GArray *served = value->reference->accesses;

        for (guint j = 0; j < served->len; j++) {
            const Access *candidate = &g_array_index(served, Access, j);

            if (candidate->stmt == access->stmt && candidate->expr == access->expr &&
                candidate->write == access->write && skip-- == 0)
                return value;
        }
    }
    return NULL;
}

/* By how many elements, along a dimension in which both move alike, the source is ahead of the sink
 * in one trip. Sets the elements to a trip. NULL if that is not one number for the whole loop. */
static const Expr *lead_of(const Scheduler *scheduler, Subscript from, Subscript to, int64_t *pace)
{
    Arena *arena = scheduler->arena;

    if (!from.slope || !to.slope || !expr_equal(from.slope, to.slope) ||
        !expr_integer_value(from.slope, pace))
        return NULL;

    /* The two may meet in different trips of an inner loop, so its variable does not cancel. */
    const Symbol *variable = scheduler->trip->loop->loop.variable;
    const Expr *zero = expr_integer(arena, variable->type, 0);

    if (!expr_is_invariant(expr_substitute(arena, from.formula, variable, zero),
                           scheduler->trip->written))
        return NULL;

    const Expr *lead = affine_simplify(
        arena, *pace < 0 ? expr_binary(arena, OP_SUBTRACT, to.formula, from.formula)
                         : expr_binary(arena, OP_SUBTRACT, from.formula, to.formula));

    *pace = ABS(*pace);
    return expr_is_invariant(lead, scheduler->trip->written) && !expr_has(lead, EXPR_ELEMENT)
               ? lead
               : NULL;
}

/* Whether `lead` is at most `low`, or at least `high`. */
static const Expr *outside(Arena *arena, const Expr *lead, int64_t low, const Expr *high)
{
    return expr_binary(arena, OP_OR,
                       expr_binary(arena, OP_LE, lead, expr_integer(arena, lead->type, low)),
                       expr_binary(arena, OP_GE, lead, high));
}

static const Expr *also(Arena *arena, const Expr *others, const Expr *test)
{
    return others && !expr_equal(others, test) ? expr_binary(arena, OP_AND, others, test) : test;
}

/* When no trip of the sink meets an earlier trip of the source within one vector, for references
 * that move alike. NULL if that cannot be tested. */
static const Expr *distance_test(const Scheduler *scheduler, const Reference *source,
                                 const Reference *sink)
{
    Arena *arena = scheduler->arena;
    const Expr *safe = expr_logical(arena, false);

    for (int i = 0; i < source->array->rank; i++) {
        int64_t pace = 0;
        const Expr *lead = lead_of(scheduler, source->subscripts[i], sink->subscripts[i], &pace);
        const Expr *far = lead ? expr_integer(arena, lead->type, pace * scheduler->width) : NULL;

        if (lead)
            safe = expr_binary(arena, OP_OR, safe,
                               pace == 0 ? expr_binary(arena, OP_NE, lead, far)
                                         : outside(arena, lead, 0, far));
    }
    return safe->kind == EXPR_LOGICAL && !safe->logical ? NULL : safe;
}

/* Packing an array into itself: a store that starts behind the load can never overtake it. */
static const Expr *packing_test(const Scheduler *scheduler, const Reference *store,
                                const Reference *load)
{
    if (store->layout != LAYOUT_PACKED || load->layout != LAYOUT_ASCENDING)
        return NULL;
    return expr_binary(scheduler->arena, OP_LE, store->subscripts[0].formula,
                       load->subscripts[0].formula);
}

/* Whether a test at run time rules out a dependence that runs backward. */
static bool test_away(Scheduler *scheduler, const Value *source, const Value *sink)
{
    const Reference *from = source->reference, *to = sink->reference;
    const Expr *test = NULL;

    if (from->array == to->array)
        test = from->layout == LAYOUT_PACKED ? packing_test(scheduler, from, to)
                                             : distance_test(scheduler, from, to);
    if (test && test->kind != EXPR_LOGICAL)
        scheduler->schedule.condition = also(scheduler->arena, scheduler->schedule.condition, test);
    return test != NULL;
}

/* The direction in the inner loops, which all lanes run together: the first that is not `=`. */
static Direction inner_direction(const Dependence *dependence)
{
    Direction possible = 0;

    for (int level = 1; level < dependence->depth; level++) {
        Direction direction = dependence->levels[level].direction;

        possible |= direction & ~DIR_EQUAL;
        if (!(direction & DIR_EQUAL))
            return possible;
    }
    return possible | DIR_EQUAL;
}

/* The test that a carried dependence of unknown distance is absent, or is one of reading ahead by
 * at most `allowed` trips. NULL if there is none. */
static const Expr *overhang_test(const Scheduler *scheduler, Constraint constraint, int64_t allowed)
{
    Arena *arena = scheduler->arena;
    const Reference *from = constraint.source->reference, *to = constraint.sink->reference;
    int64_t pace = 0;
    const Expr *lead = from->array == to->array
                           ? lead_of(scheduler, from->subscripts[0], to->subscripts[0], &pace)
                           : NULL;

    if (!lead || pace == 0)
        return NULL;
    return outside(
        arena, lead, allowed * pace,
        expr_binary(arena, OP_MULTIPLY, expr_integer(arena, lead->type, pace),
                    affine_simplify(arena, loop_trips(arena, &scheduler->trip->loop->loop))));
}

/* Returns false if the carried dependence is not of that kind. */
static bool widen_overhang(Scheduler *scheduler, Constraint constraint)
{
    Overhang *overhang = &scheduler->overhang;
    const DepLevel *level = &constraint.dependence->levels[0];
    const Value *sink = constraint.sink;
    bool anti = constraint.dependence->kind == DEP_ANTI;
    int64_t trips = !anti ? 0 : level->constant ? level->distance : LONGEST_OVERHANG;
    const Expr *test = level->constant ? NULL : overhang_test(scheduler, constraint, trips);

    if (scheduler->trip->structured || trips > LONGEST_OVERHANG ||
        (level->constant ? !anti : !test))
        return false;
    if (anti && (sink->reference->layout > LAYOUT_STRIDED || !value_is(sink->operands[0], 1)))
        return false;
    if (anti)
        list_include(overhang->stores, sink->reference);
    if (test)
        overhang->condition = also(scheduler->arena, overhang->condition, test);
    overhang->trips = MAX(overhang->trips, trips);
    return true;
}

static void connect_dependence(Scheduler *scheduler, Constraint constraint)
{
    const Dependence *dependence = constraint.dependence;
    const Value *source = constraint.source, *sink = constraint.sink;
    const DepLevel *level = &dependence->levels[0];
    Direction within = inner_direction(dependence);
    bool carried = level->direction & DIR_LESS;
    bool is_packing = source == sink && source->reference->layout == LAYOUT_PACKED;

    if (dependence->kind == DEP_ANTI)
        list_include(scheduler->schedule.overwriting, sink);
    scheduler->schedule.independent &= !carried || is_packing;
    if (!carried) {
        if ((level->direction & DIR_EQUAL) && (within & DIR_EQUAL) && source->id < sink->id)
            precede(scheduler, source, sink);
        return;
    }
    scheduler->only_overhangs = scheduler->only_overhangs && widen_overhang(scheduler, constraint);
    if (level->constant && level->distance >= scheduler->width)
        return;

    scheduler->schedule.reloads |=
        level->constant && dependence->kind == DEP_TRUE && !scheduler->trip->structured;

    bool backward = (within & DIR_GREATER) || ((within & DIR_EQUAL) && source->id > sink->id);

    if (backward && !level->constant && test_away(scheduler, source, sink))
        return;
    /* A directive vouches for vectors, not for threads, and only where the distance is unknown. */
    if (backward && !level->constant && scheduler->trip->loop->loop.independent) {
        scheduler->schedule.trusting = true;
        return;
    }
    scheduler->schedule.forward &= !backward && source != sink;
    if (backward && scheduler->trip->structured)
        refuse(scheduler,
               blame_dependence(dependence, decline(scheduler->arena, sink->reference->source->span,
                                                    "%s forbids running its trips side by side",
                                                    dep_describe(scheduler->arena, dependence))));
    precede(scheduler, source, sink);
    g_array_append_val(scheduler->constraints, constraint);
}

/* The two parts of a COMPLEX element are loaded separately, so a reference may have two nodes. */
static void connect_memory(Scheduler *scheduler, const DepGraph *dependences)
{
    const GPtrArray *accesses = scheduler->accesses;

    for (guint i = 0; i < dependences->edges->len; i++) {
        const Dependence *dependence = dependences->edges->pdata[i];
        const Value *source = NULL, *sink = NULL;

        /* The trips after the last vector make idle loads too, which would race on threads. */
        if ((dependence->levels[0].direction & DIR_LESS) &&
            (access_for(scheduler->idle, dependence->source, 0) ||
             access_for(scheduler->idle, dependence->sink, 0)))
            scheduler->schedule.independent = scheduler->only_overhangs = false;
        for (guint from = 0; (source = access_for(accesses, dependence->source, from)); from++)
            for (guint to = 0; (sink = access_for(accesses, dependence->sink, to)); to++)
                connect_dependence(scheduler, (Constraint){dependence, source, sink});
    }
}

/* ---- The order ---- */

static Verdict explain_cycle(const Scheduler *scheduler, Components components)
{
    const Constraint *blamed = NULL;

    for (guint i = 0; i < scheduler->constraints->len; i++) {
        const Constraint *constraint = &g_array_index(scheduler->constraints, Constraint, i);

        if (constraint->source != constraint->sink &&
            components.of_node[constraint->source->id] ==
                components.of_node[constraint->sink->id] &&
            (!blamed || constraint->source->id > constraint->sink->id))
            blamed = constraint;
    }
    if (!blamed)
        return decline(scheduler->arena, scheduler->trip->loop->span,
                       "a test that may cut a vector short depends on what the vector stores");
    return blame_dependence(blamed->dependence,
                            decline(scheduler->arena, blamed->sink->reference->source->span,
                                    "%s closes a cycle",
                                    dep_describe(scheduler->arena, blamed->dependence)));
}

static void sort(Scheduler *scheduler)
{
    const GPtrArray *values = scheduler->trip->graph->values;
    Components components = graph_components(scheduler->arena, scheduler->edges);
    const Value **sorted = NEW_ARRAY(scheduler->arena, const Value *, values->len);

    if (components.count < (int)values->len) {
        refuse(scheduler, explain_cycle(scheduler, components));
        return;
    }
    for (guint id = 0; id < values->len; id++)
        sorted[scheduler->trip->structured ? (int)id : components.of_node[id]] = values->pdata[id];
    for (guint i = 0; i < values->len; i++)
        if (sorted[i]->live)
            g_ptr_array_add(scheduler->schedule.order, (Value *)sorted[i]);
}

Schedule schedule_of(const Trip *trip, const GPtrArray *recurrences, const DepGraph *dependences,
                     int lanes, int vectors)
{
    Arena *arena = trip->graph->arena;
    const GPtrArray *values = trip->graph->values;
    Scheduler scheduler = {.arena = arena,
                           .trip = trip,
                           .width = lanes * vectors,
                           .edges = graph_new(arena, (int)values->len),
                           .accesses = arena_list(arena),
                           .idle = arena_list(arena),
                           .constraints = arena_array(arena, sizeof(Constraint)),
                           .overhang = {.stores = arena_list(arena)},
                           .only_overhangs = true,
                           .schedule = {.verdict = allow(),
                                        .order = arena_list(arena),
                                        .companions = arena_map(arena),
                                        .read_ahead = arena_list(arena),
                                        .forward = true,
                                        .independent = true,
                                        .overwriting = arena_list(arena)}};

    for (guint id = 0; id < values->len; id++) {
        Value *value = values->pdata[id];

        if (value->live && value->reference)
            g_ptr_array_add(scheduler.accesses, value);
        else if (value->kind == VALUE_LOAD)
            g_ptr_array_add(scheduler.idle, value);
    }
    connect_values(&scheduler, recurrences);
    if (trip->bail)
        connect_bails(&scheduler);
    connect_memory(&scheduler, dependences);
    sort(&scheduler);
    if (scheduler.schedule.independent && !scheduler.schedule.condition && !trip->bail &&
        !trip->structured)
        interleave_stores(arena, &scheduler.schedule, scheduler.edges, lanes);
    if (!scheduler.schedule.independent && scheduler.only_overhangs && scheduler.overhang.trips > 0)
        scheduler.schedule.overhang = arena_copy(arena, &scheduler.overhang, sizeof(Overhang));
    return scheduler.schedule;
}
