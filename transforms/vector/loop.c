/* Questions about a vector loop. */
#include "transforms/vector/loop.h"

#include "transforms/vector/interleave.h"

const Recurrence *vector_recurrence_at(const VectorLoop *vector, guint index)
{
    return vector->recurrences->pdata[index];
}

const Value *vector_value_at(const VectorLoop *vector, guint id)
{
    return vector->trip->graph->values->pdata[id];
}

bool vector_has(const VectorLoop *vector, ValueKind kind)
{
    for (guint id = 0; id < vector->trip->graph->values->len; id++)
        if (vector_value_at(vector, id)->live && vector_value_at(vector, id)->kind == kind)
            return true;
    return false;
}

bool vector_packs(const VectorLoop *vector)
{
    for (guint i = 0; i < vector->recurrences->len; i++)
        if (vector_recurrence_at(vector, i)->counted)
            return true;
    return false;
}

bool vector_only_reduces(const VectorLoop *vector)
{
    for (guint i = 0; i < vector->trip->carried->len; i++) {
        const Recurrence *recurrence = vector_recurrence(vector, vector->trip->carried->pdata[i]);

        if (!recurrence || !recurrence->reduction)
            return false;
    }
    return true;
}

const Recurrence *vector_recurrence(const VectorLoop *loop, const Value *value)
{
    return recurrence_through(loop->recurrences, value);
}

bool vector_reads_carried(const VectorLoop *loop, const Value *carried)
{
    const GPtrArray *values = loop->trip->graph->values;

    for (guint id = 0; id < values->len; id++) {
        const Value *value = values->pdata[id];

        for (int i = 0; value->live && i < value->count; i++)
            if (value->operands[i] == carried)
                return true;
        if (value->live && value->next == carried)
            return true;
    }
    return false;
}

int vector_load_period(const VectorLoop *loop, const Reference *load)
{
    const ValueGraph *graph = loop->trip->graph;
    int period = reference_period(load, loop->lanes);

    for (guint id = 0; id < graph->values->len && loop->threads; id++) {
        const Value *store = vector_value_at(loop, id);
        int64_t offset = 0;

        if (store->kind == VALUE_STORE && store->reference->array == load->array &&
            !(reference_offset(graph->arena, load, store->reference, &offset) &&
              ABS(offset) < period))
            return 0;
    }
    return period;
}

bool vector_is_exact(const VectorLoop *loop)
{
    for (guint i = 0; i < loop->recurrences->len; i++) {
        const Recurrence *recurrence = loop->recurrences->pdata[i];

        if (recurrence->op && (!recurrence->exact || (recurrence->reduction &&
                                                      lane_is_real(recurrence->carried[0]->type))))
            return false;
    }
    /* The scalar loop's math functions round otherwise, in the trips that a bail leaves to it. */
    return !loop->trip->bail || !vector_has(loop, VALUE_MATH);
}

bool is_tested_last(const Recurrence *recurrence)
{
    if (!recurrence || !lane_is_real(recurrence->carried[0]->type))
        return false;
    return recurrence->chained ||
           (recurrence->reduction && recurrence_sole_operation(recurrence) == VALUE_MULTIPLY);
}
