/* Making the nodes of a value graph: local value numbering, with the identities that are exact. */
#include "analysis/values/value.h"

#include "frontend/walk.h"

#include <math.h>
#include <string.h>

ValueGraph *value_graph_new(Arena *arena, bool contract)
{
    ValueGraph *graph = NEW(arena, ValueGraph);

    *graph = (ValueGraph){arena, arena_list(arena), arena_list(arena), NULL, contract};
    return graph;
}

LaneType lane_type(Type type)
{
    if (type.base == TYPE_LOGICAL)
        return type.kind == 4 ? LANE_MASK : LANE_TYPES;
    if ((type.base != TYPE_REAL && type.base != TYPE_INTEGER) || type.kind < 4)
        return LANE_TYPES;
    if (type.base == TYPE_REAL)
        return type.kind == 8 ? LANE_F64 : LANE_F32;
    return type.kind == 8 ? LANE_I64 : LANE_I32;
}

bool lane_is_real(LaneType type)
{
    return type == LANE_F64 || type == LANE_F32;
}

int lane_bytes(LaneType type)
{
    return type == LANE_F64 || type == LANE_I64 ? 8 : 4;
}

LaneType lane_bits(LaneType type)
{
    return lane_bytes(type) == 8 ? LANE_I64 : LANE_I32;
}

static Value *add(ValueGraph *graph, Value wanted)
{
    Value *value = arena_copy(graph->arena, &wanted, sizeof wanted);

    value->operands = arena_copy(graph->arena, wanted.operands, wanted.count * sizeof(Value *));
    value->id = (int)graph->values->len;
    value->stmt = graph->stmt;
    g_ptr_array_add(graph->values, value);
    return value;
}

Value *value_new(ValueGraph *graph, ValueKind kind, LaneType type, int count,
                 const Value *const *operands)
{
    return add(
        graph,
        (Value){.kind = kind, .type = type, .count = count, .operands = (const Value **)operands});
}

static bool same(const Value *a, const Value *b)
{
    if (a->kind != b->kind || a->type != b->type || a->count != b->count)
        return false;
    for (int i = 0; i < a->count; i++)
        if (a->operands[i] != b->operands[i])
            return false;
    if (a->kind == VALUE_CONSTANT)
        return a->integer == b->integer && a->real == b->real &&
               !signbit(a->real) == !signbit(b->real);
    if (a->kind == VALUE_UNIFORM)
        return expr_equal(a->expr, b->expr);
    return a->any_order == b->any_order && g_strcmp0(a->function, b->function) == 0;
}

const Value *value_share(ValueGraph *graph, Value wanted)
{
    for (guint i = 0; i < graph->visible->len; i++)
        if (same(graph->visible->pdata[i], &wanted))
            return graph->visible->pdata[i];
    if (wanted.kind >= VALUE_ADD) {
        wanted.invariant = !wanted.after;
        for (int i = 0; i < wanted.count; i++)
            wanted.invariant &= wanted.operands[i]->invariant;
    }
    Value *value = add(graph, wanted);

    g_ptr_array_add(graph->visible, value);
    return value;
}

static const Value *operation(ValueGraph *graph, ValueKind kind, LaneType type, int count,
                              const Value **operands)
{
    return value_share(graph,
                       (Value){.kind = kind, .type = type, .count = count, .operands = operands});
}

const Value *value_integer(ValueGraph *graph, LaneType type, int64_t value)
{
    return value_share(
        graph, (Value){.kind = VALUE_CONSTANT, .type = type, .invariant = true, .integer = value});
}

const Value *value_constant(ValueGraph *graph, LaneType type, double value)
{
    if (!lane_is_real(type))
        return value_integer(graph, type, (int64_t)value);
    return value_share(
        graph, (Value){.kind = VALUE_CONSTANT, .type = type, .invariant = true, .real = value});
}

bool value_is(const Value *value, double constant)
{
    if (!value || value->kind != VALUE_CONSTANT)
        return false;
    return (lane_is_real(value->type) ? value->real : (double)value->integer) == constant;
}

const Value *value_unary(ValueGraph *graph, ValueKind kind, const Value *a)
{
    if ((kind == VALUE_NOT || kind == VALUE_NEGATE) && a->kind == kind)
        return a->operands[0];
    if (kind == VALUE_NOT && a->kind == VALUE_CONSTANT && a->type == LANE_MASK)
        return value_integer(graph, LANE_MASK, !a->integer);
    if (kind == VALUE_NEGATE && a->kind == VALUE_CONSTANT && lane_is_real(a->type))
        return value_constant(graph, a->type, -a->real);
    if (kind == VALUE_NEGATE && a->kind == VALUE_CONSTANT && a->integer > INT32_MIN)
        return value_integer(graph, a->type, -a->integer);
    return operation(graph, kind, a->type, 1, (const Value *[]){a});
}

static bool opposite(const Value *a, const Value *b)
{
    return (a->kind == VALUE_NOT && a->operands[0] == b) ||
           (b->kind == VALUE_NOT && b->operands[0] == a);
}

/* AND or OR of two conditions; NULL if no identity applies. */
static const Value *fold_conditions(ValueGraph *graph, ValueKind kind, const Value *a,
                                    const Value *b)
{
    int neutral = kind == VALUE_AND;

    if (a == b || value_is(b, neutral))
        return a;
    if (value_is(a, neutral))
        return b;
    if (value_is(a, !neutral) || value_is(b, !neutral) || opposite(a, b))
        return value_integer(graph, LANE_MASK, !neutral);
    /* The two arms of an IF, meeting again. */
    if (kind == VALUE_OR && a->kind == VALUE_AND && b->kind == VALUE_AND &&
        a->operands[0] == b->operands[0] && opposite(a->operands[1], b->operands[1]))
        return a->operands[0];
    return NULL;
}

const Value *value_binary(ValueGraph *graph, ValueKind kind, const Value *a, const Value *b)
{
    if (a->type == LANE_MASK && (kind == VALUE_AND || kind == VALUE_OR)) {
        const Value *folded = fold_conditions(graph, kind, a, b);

        if (folded)
            return folded;
    }
    bool compares = kind >= VALUE_LT && kind <= VALUE_NE;

    return operation(graph, kind, compares ? LANE_MASK : a->type, 2, (const Value *[]){a, b});
}

const Value *value_fma(ValueGraph *graph, const Value *a, const Value *b, const Value *c)
{
    return operation(graph, VALUE_FMA, a->type, 3, (const Value *[]){a, b, c});
}

static const Value *select_conditions(ValueGraph *graph, const Value *condition, const Value *a,
                                      const Value *b)
{
    const Value *otherwise = value_unary(graph, VALUE_NOT, condition);

    if (value_is(a, 1))
        return value_binary(graph, VALUE_OR, condition, b);
    if (value_is(b, 1))
        return value_binary(graph, VALUE_OR, otherwise, a);
    return value_binary(graph, VALUE_OR, value_binary(graph, VALUE_AND, condition, a),
                        value_binary(graph, VALUE_AND, otherwise, b));
}

const Value *value_select(ValueGraph *graph, const Value *condition, const Value *a, const Value *b)
{
    if (a == b || value_is(condition, 1))
        return a;
    if (value_is(condition, 0))
        return b;
    if (a->type == LANE_MASK)
        return select_conditions(graph, condition, a, b);
    if (condition->kind == VALUE_NOT)
        return value_select(graph, condition->operands[0], b, a);
    /* Equal REALs can differ in the sign of zero, so <= makes no exact maximum. */
    if (condition->kind == VALUE_LT || (condition->kind == VALUE_LE && !lane_is_real(a->type))) {
        if (condition->operands[0] == b && condition->operands[1] == a)
            return value_binary(graph, VALUE_MAX, a, b);
        if (condition->operands[0] == a && condition->operands[1] == b)
            return value_binary(graph, VALUE_MIN, a, b);
    }
    return operation(graph, VALUE_SELECT, a->type, 3, (const Value *[]){condition, a, b});
}

const Value *value_convert(ValueGraph *graph, LaneType type, const Value *a)
{
    return a->type == type ? a : operation(graph, VALUE_CONVERT, type, 1, (const Value *[]){a});
}

void value_keep(const Value *value)
{
    if (!value || value->live)
        return;
    ((Value *)value)->live = true;
    for (int i = 0; i < value->count; i++)
        value_keep(value->operands[i]);
    value_keep(value->next);
}

const bool *values_from(const ValueGraph *graph, const Value *source)
{
    bool *reached = NEW_ARRAY(graph->arena, bool, graph->values->len);

    reached[source->id] = true;
    for (guint id = source->id + 1; id < graph->values->len; id++) {
        const Value *value = graph->values->pdata[id];

        for (int i = 0; i < value->count; i++)
            reached[id] |= reached[value->operands[i]->id];
    }
    return reached;
}

bool value_may_fault(const Value *value)
{
    return value->kind == VALUE_LOAD || (value->kind == VALUE_UNIFORM && value->count > 0) ||
           (value->kind == VALUE_DIVIDE && !lane_is_real(value->type) &&
            value->operands[1]->kind != VALUE_CONSTANT);
}

bool steers_an_idle_fault(const ValueGraph *graph, const Value *carried)
{
    const bool *reached = values_from(graph, carried);

    for (guint id = 0; id < graph->values->len; id++) {
        const Value *value = graph->values->pdata[id];

        if (reached[id] && !value->live && value_may_fault(value))
            return true;
    }
    return false;
}
