/* Costs are reciprocal throughputs in cycles, round figures for the processors of recent years. */
#include "transforms/vector/cost.h"

#include "transforms/vector/interleave.h"
#include "transforms/vector/transposed.h"

#include <math.h>

enum { INNER_TRIPS = 16 };

static const double LOOP_OVERHEAD = 0.5;

static double scalar_cost(const Value *value)
{
    if (value->invariant)
        return 0;
    switch (value->kind) {
    case VALUE_ACTIVE:
    case VALUE_CARRIED:
    case VALUE_VARIABLE:
    case VALUE_UPDATE:
    case VALUE_READ:
    case VALUE_END:
        return 0;
    case VALUE_STORE:
        return value_is(value->operands[0], 1) ? 0.7 : 2.5;
    case VALUE_SELECT:
        return value->operands[0]->kind == VALUE_ACTIVE ? 0 : 1;
    case VALUE_DIVIDE:
        return value_may_fault(value) ? 7 : lane_is_real(value->type) ? 4.5 : 1.5;
    case VALUE_SQRT:
        return 8;
    case VALUE_MATH:
        return 25;
    default:
        return 0.4;
    }
}

static double access_cost(const Value *access, int lanes, const Target *target)
{
    bool stores = access->kind == VALUE_STORE, masked = !value_is(access->operands[0], 1);
    double whole = stores ? 1 : 0.5;
    double scattered = !masked ? 1 : stores && !target->cheap_masks ? 3 : 1.5; /* a branch a lane */

    if (access->reference->array->type.base == TYPE_COMPLEX)
        whole = stores ? 4 : 1.5;
    if (masked && !target->cheap_masks)
        whole += stores ? lanes : 0.5;
    switch (access->reference->layout) {
    case LAYOUT_ASCENDING:
        return whole;
    case LAYOUT_DESCENDING:
        return whole + 0.5;
    case LAYOUT_PACKED:
        return whole + 2;
    case LAYOUT_FIXED:
        return stores ? lanes : whole;
    case LAYOUT_STRIDED:
        return lanes * (stores ? 1.3 : 0.7) * scattered;
    case LAYOUT_INDEXED:
        return lanes * (stores ? 1.3 : 0.8) * scattered;
    }
    return whole;
}

static double scan_cost(const Recurrence *recurrence)
{
    int size = recurrence_size(recurrence), varying = 0;

    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++) {
            const Value *scale = recurrence->scale[row][column];

            varying += scale && scale != &scan_unit && !scale->invariant;
        }
    return 1 + 1.5 * size / recurrence->lag + (varying > 0 ? size * size * size : 0) +
           (recurrence->op->guard ? 1 : 0) + (recurrence->op->projective ? 5 : 0);
}

static bool is_interleaved(const VectorLoop *loop, const Value *store)
{
    return g_hash_table_contains(loop->schedule.companions, store) ||
           !list_has(loop->schedule.order, store);
}

static double vector_cost(const VectorLoop *loop, const Value *value, const PlanOptions *options)
{
    const Recurrence *recurrence = vector_recurrence(loop, value);
    int lanes = loop->lanes;
    int period = value->reference ? reference_period(value->reference, lanes) : 0;

    if (period > 0 && value_is(value->operands[0], 1) &&
        (value->kind == VALUE_LOAD || is_interleaved(loop, value) || loop->cheap_masks))
        return period;
    if (transposed_loads(loop, value, (const Value *[MOST_IN_A_BLOCK]){0}))
        return 1 + lanes / 4.0;
    if (value->reference)
        return access_cost(value, lanes, options->target);
    if (recurrence && recurrence->chained)
        return scalar_cost(value);
    if (is_scan(recurrence) && !recurrence->op->projective)
        return value == recurrence->carried[0] ? scan_cost(recurrence) : 0;
    if (value->kind == VALUE_CARRIED)
        return is_scan(recurrence) ? scan_cost(recurrence) : recurrence ? 0 : 1;
    if (value->invariant)
        return 0;
    if (value->kind == VALUE_MATH)
        return options->target->vector_math && !options->strict_fp &&
                       g_strcmp0(value->function, "fmod") != 0
                   ? 30
                   : 26 * lanes;
    if (value->kind == VALUE_DIVIDE && !lane_is_real(value->type))
        return (value->type == LANE_I64 ? 8 : 1.5) * lanes;
    if (value->kind == VALUE_SELECT)
        return scalar_cost(value) / 2;
    if (value->type == LANE_I64 && (value->kind == VALUE_MULTIPLY || value->kind == VALUE_CONVERT))
        return lanes;
    return scalar_cost(value);
}

/* Of the longest chain of operations from one trip's carried scalars to the next trip's. */
static double latency(const Recurrence *recurrence)
{
    double longest = 0;
    g_autofree double *ready = g_new0(double, recurrence->members->len);

    for (guint i = 0; i < recurrence->members->len; i++) {
        const Value *member = recurrence->members->pdata[i];
        guint operand = 0;

        for (int j = 0; j < member->count; j++)
            if (g_ptr_array_find(recurrence->members, member->operands[j], &operand))
                ready[i] = fmax(ready[i], ready[operand]);
        if (member->kind != VALUE_CARRIED)
            ready[i] += fmax(3 * scalar_cost(member), lane_is_real(member->type) ? 3.5 : 1);
        longest = fmax(longest, ready[i]);
    }
    return longest / recurrence->lag;
}

/* With `options`, in vectors. */
static double total_cost(const VectorLoop *loop, const PlanOptions *options)
{
    const GPtrArray *values = loop->trip->graph->values;
    g_autoptr(GArray) weights = g_array_new(false, false, sizeof(double));
    double total = LOOP_OVERHEAD, weight = 1;

    for (guint id = 0; id < values->len; id++) {
        const Value *value = values->pdata[id];

        if (value->live)
            total += weight * (options ? vector_cost(loop, value, options) : scalar_cost(value));
        if (value->kind == VALUE_BEGIN) {
            g_array_append_val(weights, weight);
            weight *= value->stmt->kind == STMT_DO ? INNER_TRIPS : 1;
        } else if (value->kind == VALUE_END) {
            weight = g_array_index(weights, double, weights->len - 1);
            g_array_set_size(weights, weights->len - 1);
        }
    }
    return total;
}

double scalar_cycles(const VectorLoop *loop)
{
    double cycles = total_cost(loop, NULL);

    for (guint i = 0; i < loop->recurrences->len; i++)
        cycles = fmax(cycles, latency(loop->recurrences->pdata[i]));
    return cycles;
}

double vector_cycles(const VectorLoop *loop, const PlanOptions *options)
{
    return total_cost(loop, options) / loop->lanes;
}
