/* Finding the cycles of a value graph, and the operator of each. */
#include "analysis/values/recurrence.h"

#include "analysis/affine.h"
#include "frontend/walk.h"
#include "support/graph.h"

#include <string.h>

/* The cheapest come first. */
static const ScanOperator operators[] = {
    /* Also a value that is held until a later trip replaces it. */
    {VALUE_OR, VALUE_AND, .guard = 0},
    {VALUE_XOR, VALUE_AND, .guard = 0},
    /* Sums, with resets. */
    {VALUE_ADD, VALUE_AND, .gated = true, .rounds = true, .guard = GUARD_BOUNDED},
    /* Extrema, with resets and clamps. */
    {VALUE_MAX, VALUE_MIN, .guard = GUARD_ORDERED},
    {VALUE_MIN, VALUE_MAX, .guard = GUARD_ORDERED},
    /* Products and linear recurrences. */
    {VALUE_ADD, VALUE_MULTIPLY, .rounds = true, .guard = GUARD_MODERATE | GUARD_CONTRACTING},
    /* Sums with a floor or a ceiling, as in a queue, and peaks that decay. */
    {VALUE_MAX, VALUE_ADD, .rounds = true, .guard = GUARD_ORDERED | GUARD_BOUNDED},
    {VALUE_MIN, VALUE_ADD, .rounds = true, .guard = GUARD_ORDERED | GUARD_BOUNDED},
    {VALUE_MAX, VALUE_MULTIPLY, .rounds = true,
     .guard = GUARD_ORDERED | GUARD_MODERATE | GUARD_CONTRACTING | GUARD_POSITIVE},
    /* Continued fractions and the pivots of a tridiagonal matrix. */
    {VALUE_ADD, VALUE_MULTIPLY, .projective = true, .rounds = true, .guard = GUARD_RESIDUAL},
};

int recurrence_size(const Recurrence *recurrence)
{
    return recurrence->op->projective ? 2 : recurrence->order / recurrence->lag;
}

ValueKind recurrence_sole_operation(const Recurrence *recurrence)
{
    if (!recurrence->op || recurrence_size(recurrence) > 1)
        return VALUE_CARRIED;
    if (recurrence->scale[0][0] == &scan_unit)
        return recurrence->op->combine;
    return recurrence->offset[0] || recurrence->op->gated ? VALUE_CARRIED : recurrence->op->scale;
}

const Recurrence *recurrence_through(const GPtrArray *recurrences, const Value *value)
{
    for (guint i = 0; i < recurrences->len; i++) {
        const Recurrence *recurrence = recurrences->pdata[i];

        if (list_has(recurrence->members, value))
            return recurrence;
    }
    return NULL;
}

Guard recurrence_guard(const Recurrence *recurrence)
{
    if (recurrence->reduction)
        return 0;
    if (!lane_is_real(recurrence->carried[0]->type))
        return recurrence->op->scale == VALUE_ADD ? GUARD_SMALL : 0;
    /* A product has no terms to cancel, so it may grow. */
    if (recurrence_sole_operation(recurrence) == VALUE_MULTIPLY)
        return GUARD_MODERATE;
    return recurrence->op->guard;
}

static bool suits(const ScanOperator *op, const Recurrence *recurrence)
{
    bool extremum = op->combine == VALUE_MAX || op->combine == VALUE_MIN;

    /* Division of INTEGERs truncates, and their products outgrow whatever stands for infinity. */
    if (!lane_is_real(recurrence->carried[0]->type) &&
        (op->projective || (extremum && op->scale == VALUE_MULTIPLY)))
        return false;
    /* Along two paths, the gates of one scalar would have to add up. */
    return recurrence->order == recurrence->lag || !(extremum || op->gated);
}

/* Whether every REAL extremum on the cycle passes over a NaN, and keeps the earlier of two equal
 * values, as a scan does. Fortran leaves both open for MAX and MIN themselves. */
static bool keeps_first(const Recurrence *recurrence, const bool *on_cycle)
{
    for (guint i = 0; i < recurrence->members->len; i++) {
        const Value *member = recurrence->members->pdata[i];
        bool extremum = member->kind == VALUE_MAX || member->kind == VALUE_MIN;

        if (member->type == LANE_MASK ||
            (extremum && !member->any_order && on_cycle[member->operands[0]->id]))
            return false;
    }
    return true;
}

static bool is_observed(const ValueGraph *graph, int count, const bool *on_cycle)
{
    for (int id = 0; id < count; id++) {
        const Value *value = graph->values->pdata[id];

        if (!value->live || on_cycle[id])
            continue;
        if (value->next && on_cycle[value->next->id])
            return true;
        for (int i = 0; i < value->count; i++)
            if (on_cycle[value->operands[i]->id])
                return true;
    }
    return false;
}

/* ---- Counters ---- */

/* The condition under which `value` is the counter plus or minus one, if it is otherwise the
 * counter. */
static const Value *step_condition(ValueGraph *graph, const Value *counter, const Value *value,
                                   const Value *condition, bool *down)
{
    *down = value->kind == VALUE_SUBTRACT;
    if (value->kind == VALUE_ADD || *down)
        return value->operands[0] == counter && value_is(value->operands[1], 1) ? condition : NULL;
    if (value->kind != VALUE_SELECT)
        return NULL;

    bool steps_first = value->operands[2] == counter;
    const Value *test =
        steps_first ? value->operands[0] : value_unary(graph, VALUE_NOT, value->operands[0]);

    if (!steps_first && value->operands[1] != counter)
        return NULL;
    return step_condition(graph, counter, value->operands[steps_first ? 1 : 2],
                          value_binary(graph, VALUE_AND, condition, test), down);
}

/* Whether the access goes, in just the trips that step the counter, to the element it counts. */
static bool is_packed(const Trip *trip, const Value *access, const Value *counter,
                      const Value *condition)
{
    Arena *arena = trip->graph->arena;
    const Reference *reference = access->reference;
    const Expr *first = reference->subscripts[0].formula;
    const Expr *slope = first ? affine_slope(arena, first, counter->symbol) : NULL;

    if (access->operands[0] != condition || !slope || !expr_is_integer(slope, 1) ||
        reference->array->type.base == TYPE_COMPLEX || !reference_keeps_column(reference))
        return false;
    return expr_is_invariant(expr_substitute(arena, first, counter->symbol, slope), trip->written);
}

/* Only a store that nothing else in the loop can see may be packed downwards. */
static bool is_sole_store(const ValueGraph *graph, const Value *access)
{
    for (guint id = 0; id < graph->values->len; id++) {
        const Value *other = graph->values->pdata[id];

        if (other != access && other->live && other->reference &&
            variables_overlap(other->reference->array, access->reference->array))
            return false;
    }
    return access->kind == VALUE_STORE;
}

/* K = K + 1; A(K) = ..., under one condition: no lane needs its own value of K. */
static void find_packing(Trip *trip, Recurrence *recurrence, const bool *on_cycle, int count)
{
    ValueGraph *graph = trip->graph;
    const Value *counter = recurrence->carried[0];
    bool down = false;
    const Value *condition =
        step_condition(graph, counter, counter->next, value_integer(graph, LANE_MASK, true), &down);
    const bool *from_counter = values_from(graph, counter);
    GPtrArray *packed = arena_list(graph->arena);
    bool *counts =
        NEW_ARRAY(graph->arena, bool, count); /* from the counter, other than by a load */

    if (!condition || from_counter[condition->id] || trip->structured)
        return;
    for (int id = counter->id; id < count; id++) {
        const Value *value = graph->values->pdata[id];
        int uses = 0;

        for (int i = 0; i < value->count; i++)
            uses += counts[value->operands[i]->id];
        if (value->live && uses > 0 && value->kind < VALUE_ADD) {
            if (!value->reference || uses > 1 || !is_packed(trip, value, counter, condition) ||
                (down && !is_sole_store(graph, value)))
                return;
            g_ptr_array_add(packed, value->reference);
        } else {
            counts[id] = uses > 0 || value == counter;
        }
    }
    for (guint i = 0; i < trip->carried->len; i++) {
        const Value *other = trip->carried->pdata[i];

        if (!on_cycle[other->id] && counts[other->next->id])
            return;
    }
    for (guint i = 0; i < packed->len; i++)
        ((Reference *)packed->pdata[i])->layout = LAYOUT_PACKED;
    recurrence->counted = condition;
    recurrence->counts_down = down;
    value_keep(condition);
}

/* ---- Cycles ---- */

static bool is_polynomial(const Recurrence *recurrence)
{
    for (int row = 0; row < recurrence->order; row++)
        for (int column = 0; column < recurrence->order; column++) {
            const Value *scale = recurrence->scale[row][column];

            if (scale && scale != &scan_unit && !scale->invariant)
                return false;
        }
    return recurrence->op->combine == VALUE_ADD && recurrence->op->scale == VALUE_MULTIPLY &&
           !recurrence->op->projective;
}

/* `count` values were in the graph before any scales were added. */
static void classify(Trip *trip, Recurrence *recurrence, int count)
{
    ValueGraph *graph = trip->graph;
    bool *on_cycle = NEW_ARRAY(graph->arena, bool, count);
    bool real = lane_is_real(recurrence->carried[0]->type);

    for (guint i = 0; i < recurrence->members->len; i++)
        on_cycle[((const Value *)recurrence->members->pdata[i])->id] = true;
    recurrence->observed = is_observed(graph, count, on_cycle);
    for (int i = 0; i < recurrence->order; i++)
        if (steers_an_idle_fault(graph, recurrence->carried[i]))
            return;
    for (size_t i = 0; i < G_N_ELEMENTS(operators) && !recurrence->op; i++)
        if (suits(&operators[i], recurrence) &&
            scan_form_match(graph, &operators[i], on_cycle, recurrence))
            recurrence->op = &operators[i];
    if (!recurrence->op)
        return;

    ValueKind sole = recurrence_sole_operation(recurrence);
    bool orderly = !real || keeps_first(recurrence, on_cycle);

    recurrence->observed |= recurrence->lag > 1; /* in that each chain must be kept apart */
    recurrence->reduction = !recurrence->observed && sole != VALUE_CARRIED && orderly &&
                            !(real && recurrence->op->scale == VALUE_AND && sole != VALUE_ADD);
    recurrence->chained =
        !recurrence->observed && !recurrence->reduction && is_polynomial(recurrence);
    recurrence->exact = !real || (!recurrence->op->rounds && orderly &&
                                  (sole != VALUE_CARRIED || !recurrence->op->guard));
    if (!real && sole == VALUE_ADD && recurrence->observed && recurrence->lag == 1)
        find_packing(trip, recurrence, on_cycle, count);
}

static bool is_used_on_cycle(const Recurrence *recurrence, const Value *carried)
{
    for (guint i = 0; i < recurrence->members->len; i++) {
        const Value *member = recurrence->members->pdata[i];

        for (int j = 0; j < member->count; j++)
            if (member->operands[j] == carried)
                return true;
    }
    return false;
}

/* X(I) = f(X(I-K)) is K recurrences of one scalar, interleaved. Puts the newest scalar first. */
static void find_lag(Recurrence *recurrence)
{
    const Value *line[LONGEST_LAG] = {0};
    int last = recurrence->order - 1, used = 0;

    for (int i = 0; i <= last; i++) {
        if (is_used_on_cycle(recurrence, recurrence->carried[i])) {
            line[last] = recurrence->carried[i];
            used++;
        }
    }
    for (int i = last; used == 1 && i > 0; i--) {
        line[i - 1] = line[i]->next;
        if (line[i - 1]->kind != VALUE_CARRIED)
            return;
    }
    if (used == 1) {
        memcpy(recurrence->carried, line, sizeof line);
        recurrence->lag = recurrence->order;
    }
}

static Components cycles_of(const ValueGraph *graph)
{
    Graph *flow = graph_new(graph->arena, (int)graph->values->len);

    for (guint id = 0; id < graph->values->len; id++) {
        const Value *value = graph->values->pdata[id];

        for (int i = 0; value->live && i < value->count; i++)
            graph_connect(flow, value->operands[i]->id, value->id);
        if (value->live && value->next && value->next != value)
            graph_connect(flow, value->next->id, value->id);
    }
    return graph_components(graph->arena, flow);
}

GPtrArray *recurrences_of(Trip *trip)
{
    ValueGraph *graph = trip->graph;
    GPtrArray *recurrences = arena_list(graph->arena);

    if (trip->carried->len == 0)
        return recurrences;

    int count = (int)graph->values->len;
    Components cycles = cycles_of(graph);

    for (int cycle = 0; cycle < cycles.count; cycle++) {
        if (!cycles.cyclic[cycle])
            continue;

        Recurrence *recurrence = NEW(graph->arena, Recurrence);
        int carried = 0;

        recurrence->members = arena_list(graph->arena);
        for (int id = 0; id < count; id++) {
            Value *value = graph->values->pdata[id];

            if (cycles.of_node[id] != cycle)
                continue;
            g_ptr_array_add(recurrence->members, value);
            if (value->kind == VALUE_CARRIED && carried++ < LONGEST_LAG)
                recurrence->carried[recurrence->order++] = value;
        }
        recurrence->lag = 1;
        if (carried <= LONGEST_LAG)
            find_lag(recurrence);
        if (carried <= MOST_CARRIED || recurrence->lag > 1)
            classify(trip, recurrence, count);
        g_ptr_array_add(recurrences, recurrence);
    }
    return recurrences;
}
