/* Grouping stores that have a period. Stored lane by lane, the first would also stall any load of
 * the elements in between, which cannot be forwarded from several stores. */
#include "transforms/vector/interleave.h"

#include "analysis/affine.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

int reference_period(const Reference *reference, int lanes)
{
    Symbol leading = *reference->array;
    int64_t period = 0;

    if (reference->layout != LAYOUT_STRIDED || leading.type.base == TYPE_COMPLEX)
        return 0;
    for (leading.rank = 0; leading.rank < reference->array->rank; leading.rank++) {
        int64_t slope = 0;

        if (!expr_integer_value(reference->subscripts[leading.rank].slope, &slope))
            return 0;
        if (slope == 0)
            continue;
        if (symbol_stride(&leading, leading.rank) || ABS(slope) > LONGEST_PERIOD ||
            symbol_elements(&leading) < 1 || symbol_elements(&leading) > LONGEST_PERIOD)
            return 0;
        period += slope * symbol_elements(&leading);
    }
    return period == 2 || (period > 2 && period <= MIN(LONGEST_PERIOD, lanes / 2)) ? (int)period
                                                                                   : 0;
}

bool reference_offset(Arena *arena, const Reference *a, const Reference *b, int64_t *offset)
{
    if (a->array != b->array || a->layout != LAYOUT_STRIDED || b->layout != LAYOUT_STRIDED)
        return false;
    for (int i = a->array->rank - 1; i >= 0; i--)
        if (!affine_difference(arena, b->subscripts[i].formula, a->subscripts[i].formula, offset) ||
            (i > 0 && *offset != 0))
            return false;
    return true;
}

static bool is_free_store(const Schedule *schedule, const Value *value)
{
    return value->kind == VALUE_STORE && value_is(value->operands[0], 1) &&
           !g_hash_table_contains(schedule->companions, value);
}

static bool waits_for_any(const Graph *edges, const GPtrArray *stores, const Value *value)
{
    for (guint i = 0; i < stores->len; i++)
        if (graph_has_edge(edges, ((const Value *)stores->pdata[i])->id, value->id))
            return true;
    return false;
}

/* Makes a group of the store at `place` and later ones, if they fill its period. */
static bool group_from(Arena *arena, Schedule *schedule, const Graph *edges, guint place,
                       int period)
{
    Value *first = schedule->order->pdata[place], *next = first;
    Value *slots[2 * LONGEST_PERIOD] = {0}, **by_offset = slots + LONGEST_PERIOD;
    GPtrArray *stores = arena_list(arena);
    int64_t lowest = 0, highest = 0;

    for (guint i = place; i < schedule->order->len && (int)stores->len < period; i++) {
        int64_t offset = 0;

        next = schedule->order->pdata[i];
        if (is_free_store(schedule, next) &&
            reference_offset(arena, first->reference, next->reference, &offset) &&
            MAX(highest, offset) - MIN(lowest, offset) < period && !by_offset[offset]) {
            by_offset[offset] = next;
            lowest = MIN(lowest, offset);
            highest = MAX(highest, offset);
            g_ptr_array_add(stores, next);
        } else if (waits_for_any(edges, stores, next)) {
            return false;
        }
    }
    if ((int)stores->len < period)
        return false;
    for (int i = 0; i < period; i++) {
        stores->pdata[i] = by_offset[lowest + i];
        if (stores->pdata[i] != next)
            g_ptr_array_remove(schedule->order, stores->pdata[i]);
    }
    g_hash_table_insert(schedule->companions, next, stores);
    return true;
}

void interleave_stores(Arena *arena, Schedule *schedule, const Graph *edges, int lanes)
{
    for (guint i = 0; i < schedule->order->len;) {
        const Value *first = schedule->order->pdata[i];
        int period = is_free_store(schedule, first) ? reference_period(first->reference, lanes) : 0;

        if (period == 0 || !group_from(arena, schedule, edges, i, period))
            i++;
    }
}
