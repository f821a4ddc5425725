/* Pairing stores of stride two. Stored lane by lane, the first would also stall any load of the
 * elements in between, which cannot be forwarded from several stores. */
#include "transforms/vector/interleave.h"

#include "analysis/affine.h"
#include "frontend/walk.h"

bool reference_alternates(const Reference *reference)
{
    return expr_is_integer(reference->subscripts[0].slope, 2) &&
           reference_keeps_column(reference) && reference->array->type.base != TYPE_COMPLEX;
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

static bool always_stores(const Value *value)
{
    return value->kind == VALUE_STORE && value_is(value->operands[0], 1) &&
           value->reference->layout == LAYOUT_STRIDED && reference_alternates(value->reference);
}

/* The later store that the one at `place` can wait for; or NULL. */
static const Value *partner_of(Arena *arena, const Schedule *schedule, const Graph *edges,
                               guint place)
{
    const Value *first = schedule->order->pdata[place];

    for (guint i = place + 1; i < schedule->order->len; i++) {
        const Value *next = schedule->order->pdata[i];
        int64_t offset = 0;

        if (always_stores(next) && !g_hash_table_contains(schedule->companions, next) &&
            reference_offset(arena, first->reference, next->reference, &offset) && ABS(offset) == 1)
            return next;
        if (graph_has_edge(edges, first->id, next->id))
            break;
    }
    return NULL;
}

void interleave_stores(Arena *arena, Schedule *schedule, const Graph *edges)
{
    for (guint i = 0; i < schedule->order->len;) {
        Value *first = schedule->order->pdata[i];
        const Value *second =
            always_stores(first) && !g_hash_table_contains(schedule->companions, first)
                ? partner_of(arena, schedule, edges, i)
                : NULL;

        if (second) {
            g_hash_table_insert(schedule->companions, (void *)second, first);
            g_ptr_array_remove_index(schedule->order, i);
        } else {
            i++;
        }
    }
}
