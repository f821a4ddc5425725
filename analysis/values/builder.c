/* The state of if-conversion: the scalars as a trip finds and leaves them, and the first obstacle.
 */
#include "analysis/values/builder.h"

const Value *builder_refuse(Builder *builder, Span span, const char *format, ...)
{
    if (!builder->trip->obstacle) {
        va_list arguments;

        va_start(arguments, format);
        builder->trip->obstacle = arena_vprintf(builder->arena, format, arguments);
        va_end(arguments);
        builder->trip->obstacle_span = span;
    }
    return value_new(builder->graph, VALUE_UNIFORM, LANE_I32, 0, NULL);
}

int builder_position(const Builder *builder, const Symbol *variable)
{
    guint position = 0;

    return g_ptr_array_find(builder->trip->written, variable, &position) ? (int)position : -1;
}

const Value *builder_carried(Builder *builder, int position)
{
    const Symbol *scalar = builder->trip->written->pdata[position];
    LaneType type = lane_type(scalar->type);

    if (type == LANE_TYPES)
        return builder_refuse(builder, builder->graph->stmt->span,
                              "vectors do not hold the type of %s", scalar->name);
    if (!builder->carried[position]) {
        builder->carried[position] =
            value_new(builder->graph, VALUE_CARRIED, type == LANE_MASK ? LANE_I32 : type, 0, NULL);
        builder->carried[position]->symbol = scalar;
    }
    return builder->carried[position];
}

const Value *builder_scalar(Builder *builder, const Path *path, int position)
{
    const Symbol *scalar = builder->trip->written->pdata[position];

    if (path->bindings[position].value)
        return path->bindings[position].value;
    return computed_form(builder->graph, scalar->type, builder_carried(builder, position));
}

/* ---- LOGICALs in memory ---- */

const Value *computed_form(ValueGraph *graph, Type type, const Value *stored)
{
    if (type.base != TYPE_LOGICAL)
        return stored;
    return value_binary(graph, VALUE_NE, stored, value_integer(graph, LANE_I32, 0));
}

static bool tests_carried(const Value *value)
{
    return value->kind == VALUE_NE && value->operands[0]->kind == VALUE_CARRIED &&
           value->operands[0]->symbol->type.base == TYPE_LOGICAL;
}

static bool is_logic_of_carried(const Value *value)
{
    if (value->kind == VALUE_AND || value->kind == VALUE_OR || value->kind == VALUE_XOR)
        return is_logic_of_carried(value->operands[0]) || is_logic_of_carried(value->operands[1]);
    return tests_carried(value);
}

const Value *stored_form(ValueGraph *graph, const Value *value)
{
    if (value->type != LANE_MASK)
        return value;
    if (tests_carried(value))
        return value->operands[0];
    /* As bit operations, a chain of .OR.s from trip to trip shows as a scan. */
    if (is_logic_of_carried(value)) {
        const Value *left = stored_form(graph, value->operands[0]);

        return value_binary(graph, value->kind, left, stored_form(graph, value->operands[1]));
    }
    const Value *one = value_integer(graph, LANE_I32, 1);

    return value_select(graph, value, one, value_integer(graph, LANE_I32, 0));
}
