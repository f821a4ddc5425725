#include "transforms/vector/transposed.h"

#include "analysis/affine.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"
#include "transforms/vector/interleave.h"

/* The loads of a block are made at once, so nothing may have to come between them. */
static bool may_join_a_block(const VectorLoop *loop, const Value *value)
{
    const Reference *reference = value->reference;

    return value->live && value->kind == VALUE_LOAD && value_is(value->operands[0], 1) &&
           reference->layout == LAYOUT_STRIDED && !symbol_stride(reference->array, 0) &&
           reference->array->type.base != TYPE_COMPLEX &&
           type_size(reference->array->type) == lane_bytes(value->type) &&
           expr_is_invariant(expr_name(loop->trip->graph->arena, reference->array),
                             loop->trip->written);
}

/* The load of the element that lies `wanted` places beyond that of `load`; or NULL. */
static const Value *neighbour(const VectorLoop *loop, const Value *load, int wanted)
{
    const ValueGraph *graph = loop->trip->graph;
    int64_t offset = 0;

    for (guint id = 0; id < graph->values->len; id++) {
        const Value *other = vector_value_at(loop, id);

        if (may_join_a_block(loop, other) &&
            reference_offset(graph->arena, load->reference, other->reference, &offset) &&
            offset == wanted)
            return other;
    }
    return NULL;
}

int transposed_loads(const VectorLoop *loop, const Value *load, const Value *block[MOST_IN_A_BLOCK])
{
    if (loop->trip->structured || loop->trip->bail || !may_join_a_block(loop, load))
        return 0;

    int period = reference_period(load->reference, loop->lanes);
    int size = period > 0 ? period : BLOCK_BYTES / lane_bytes(load->type), before = 0;

    while (neighbour(loop, load, -before - 1))
        before++;
    for (int i = 0; i < size; i++) {
        block[i] = neighbour(loop, load, i - before % size);
        if (!block[i])
            return period > 0 ? i : 0;
    }
    return size <= loop->lanes ? size : 0;
}
