#include "transforms/vector/shape.h"

#include "transforms/vector/cost.h"

static int operations(const VectorLoop *vector)
{
    int count = 0;

    for (guint id = 0; id < vector->trip->graph->values->len; id++)
        count += vector_value_at(vector, id)->live && !vector_value_at(vector, id)->invariant;
    return count;
}

/* Enough vectors to a step to hide the latency of what is carried, and no more than the registers
 * hold. */
static int choose_unroll(const VectorLoop *vector, const Target *target, VectorWish wish)
{
    int scanned = 0, reductions = 0, size = operations(vector);

    for (guint i = 0; i < vector->recurrences->len; i++) {
        const Recurrence *recurrence = vector_recurrence_at(vector, i);

        reductions += recurrence->reduction || recurrence->chained ? recurrence->order : 0;
        scanned += is_scan(recurrence) && !recurrence->chained ? recurrence_size(recurrence) : 0;
    }
    if (vector_packs(vector) || vector_has(vector, VALUE_MATH) || size > 60)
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

/* The reference whose accesses gain most from not straddling cache lines: a store if there is one.
 * Vector math functions would round the trips ahead of the edge differently. */
static const Reference *choose_aligned(const VectorLoop *vector)
{
    const Value *best = NULL;

    if (vector->trip->structured || vector->trip->exits || vector_has(vector, VALUE_MATH))
        return NULL;
    for (guint id = 0; id < vector->trip->graph->values->len; id++) {
        const Value *value = vector_value_at(vector, id);

        if (value->live && value->reference && value->reference->layout == LAYOUT_ASCENDING &&
            lane_bytes(value->type) == (vector->wide ? 8 : 4) &&
            value->reference->array->type.base != TYPE_COMPLEX &&
            (!best || (value->kind == VALUE_STORE && best->kind == VALUE_LOAD)))
            best = value;
    }
    return best && (best->kind == VALUE_STORE || vector_is_exact(vector)) ? best->reference : NULL;
}

/* Under a mask, all but adjacent numbers take a gather or a scatter, which costs more than the few
 * scalar trips that it would save. */
static bool masks_cheaply(const VectorLoop *vector, const Target *target)
{
    for (guint id = 0; id < vector->trip->graph->values->len; id++) {
        const Value *value = vector_value_at(vector, id);
        const Reference *reference = value->live ? value->reference : NULL;

        if (reference && reference->layout != LAYOUT_FIXED &&
            (reference->layout == LAYOUT_STRIDED || reference->layout == LAYOUT_INDEXED ||
             reference->array->type.base == TYPE_COMPLEX))
            return false;
    }
    return target->cheap_masks;
}

void vector_choose_shape(VectorLoop *vector, const Target *target, VectorWish wish)
{
    const Trip *trip = vector->trip;
    bool chains = false, scans = false;

    vector->guarded = trip->bail != NULL;
    vector->lockstep = trip->structured || trip->bail;
    for (guint i = 0; i < vector->recurrences->len; i++) {
        const Recurrence *recurrence = vector_recurrence_at(vector, i);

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
    vector->masked_tail =
        !vector->guarded && vector_only_reduces(vector) &&
        (masks_cheaply(vector, target) || trip->structured || vector_has(vector, VALUE_MATH));
}

/* A trip may be repeated if it changes nothing that any trip reads. The last vector is counted back
 * from the bound, which a longer step may not meet. */
void vector_choose_tail(VectorLoop *vector, VectorWish wish)
{
    const Schedule *schedule = &vector->schedule;

    vector->overlapping_tail = !wish.proven && !vector->long_running && vector->unroll == 1 &&
                               !vector->masked_tail && !vector->guarded &&
                               ABS(vector->trip->step) == 1 && vector->trip->carried->len == 0 &&
                               schedule->independent && schedule->overwriting->len == 0;
}
