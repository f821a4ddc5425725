/* Lowering the values that have no effect and hold no state. */
#include "backend/simd/lowering.h"

#include "frontend/build.h"

/* The order that spares the most shuffles: falling for a loop that runs backward through its
 * arrays, and that of the cheapest unzip for one on COMPLEX arrays. */
static LaneOrder choose_order(const VectorShape *shape, const VectorLoop *loop)
{
    const GPtrArray *values = loop->schedule.order;
    LaneOrder rising = order_rising(shape_lanes(shape));
    int upward = 0, downward = 0, paired = 0;
    LaneType pair_type = LANE_F64;

    for (guint i = 0; i < values->len; i++) {
        const Value *value = values->pdata[i];

        if (!value->reference || value->reference->layout == LAYOUT_FIXED)
            continue;
        if (value->reference->layout == LAYOUT_DESCENDING) {
            downward++;
        } else if (value->reference->array->type.base == TYPE_COMPLEX) {
            paired++;
            pair_type = value->type;
        } else {
            upward++;
        }
    }
    if (downward > upward + paired)
        return order_falling(shape_lanes(shape));
    return paired > upward + downward ? order_of_pairs(shape, pair_type, &rising) : rising;
}

Lowering *lowering_new(CWriter *writer, const VectorShape *shape, const VectorLoop *loop)
{
    Arena *arena = c_arena(writer);
    Lowering *lowering = NEW(arena, Lowering);

    *lowering = (Lowering){
        .arena = arena,
        .writer = writer,
        .program = vec_program_new(writer, shape),
        .shape = shape,
        .loop = loop,
        .lanes = shape_lanes(shape),
        .order = choose_order(shape, loop),
        .staged = NEW_ARRAY(arena, Staging, loop->trip->graph->values->len),
        .state = arena_alloc(arena, loop->trip->graph->values->len * sizeof *lowering->state)};
    return lowering;
}

const char *lower_hint(const Lowering *lowering, const Symbol *symbol, const char *suffix)
{
    g_autofree char *name = g_ascii_strdown(symbol->name, -1);

    return arena_printf(lowering->arena, "%s_%s", name, suffix);
}

Vec *lowered(const Lowering *lowering, const Value *value, int copy)
{
    if (value->kind != VALUE_CONSTANT)
        return lowering->values[value->id][copy];
    return lane_is_real(value->type) ? vec_real(lowering->program, value->type, value->real)
                                     : vec_integer(lowering->program, value->type, value->integer);
}

Vec *lowered_condition(const Lowering *lowering, const Value *value, int copy)
{
    return vec_binary(lowering->program, VEC_AND, lowering->active,
                      lowered(lowering, value->operands[0], copy));
}

Vec *lowered_reach(const Lowering *lowering, const Value *value, int copy)
{
    Vec *mask = lowered(lowering, value->operands[0], copy);

    return vec_is_true(mask) ? mask : lowered_condition(lowering, value, copy);
}

Vec *lower_spread(const Lowering *lowering, LaneType type, const char *scalar, Vec *mask)
{
    VecProgram *program = lowering->program;
    Vec *text = vec_text(program, scalar, false);

    if (!vec_is_true(mask) && mask != lowering->active)
        text = vec_scalar(program, "$1 ? $2 : 0", vec_unary(program, VEC_ANY, mask), text);
    return vec_op(program, VEC_SPLAT, type, text, NULL);
}

Vec *lower_iota(const Lowering *lowering, LaneType type)
{
    LaneOrder rising = order_rising(lowering->lanes);
    Vec *iota = vec_op(lowering->program, VEC_IOTA, type, NULL);

    return vec_called(order_change(lowering->program, iota, &rising, &lowering->order), "lane");
}

static Vec *lower_uniform(const Lowering *lowering, const Value *value, int copy)
{
    VecProgram *program = lowering->program;
    const char *scalar = c_expr(lowering->writer, value->expr);
    Vec *spread = value->count > 0 ? lower_spread(lowering, value->type, scalar,
                                                  lowered_reach(lowering, value, copy))
                                   : vec_op(program, VEC_SPLAT, value->type,
                                            vec_text(program, scalar, value->invariant), NULL);

    if (value->expr->kind == EXPR_NAME || value->expr->kind == EXPR_ELEMENT)
        vec_called(spread, lower_hint(lowering, value->expr->symbol, "all"));
    return spread;
}

static Vec *lower_index(const Lowering *lowering, const Value *value, int copy)
{
    VecProgram *program = lowering->program;
    int64_t step = lowering->loop->trip->step;
    const Expr *first = expr_plus(lowering->arena, expr_name(lowering->arena, value->symbol),
                                  step * lowering->lanes * copy);
    Vec *offsets = lower_iota(lowering, value->type);

    if (step != 1)
        offsets =
            vec_binary(program, VEC_MULTIPLY, offsets, vec_integer(program, value->type, step));
    return vec_binary(program, VEC_ADD,
                      lower_spread(lowering, value->type, c_expr(lowering->writer, first),
                                   vec_integer(program, LANE_MASK, true)),
                      offsets);
}

Vec *lower_operation(const Lowering *lowering, ValueKind kind, Vec *a, Vec *b)
{
    static const VectorOp operations[] = {
        [VALUE_ADD] = VEC_ADD,
        [VALUE_SUBTRACT] = VEC_SUBTRACT,
        [VALUE_MULTIPLY] = VEC_MULTIPLY,
        [VALUE_DIVIDE] = VEC_DIVIDE,
        [VALUE_NEGATE] = VEC_NEGATE,
        [VALUE_ABS] = VEC_ABS,
        [VALUE_MAX] = VEC_MAX,
        [VALUE_MIN] = VEC_MIN,
        [VALUE_SQRT] = VEC_SQRT,
        [VALUE_COPYSIGN] = VEC_COPYSIGN,
        [VALUE_TRUNCATE] = VEC_TRUNCATE,
        [VALUE_FLOOR] = VEC_FLOOR,
        [VALUE_CEILING] = VEC_CEILING,
        [VALUE_AND] = VEC_AND,
        [VALUE_OR] = VEC_OR,
        [VALUE_XOR] = VEC_XOR,
        [VALUE_NOT] = VEC_NOT,
        [VALUE_SHIFT_LEFT] = VEC_SHIFT_LEFT,
        [VALUE_SHIFT_RIGHT] = VEC_SHIFT_RIGHT,
        [VALUE_LT] = VEC_LT,
        [VALUE_LE] = VEC_LE,
        [VALUE_EQ] = VEC_EQ,
        [VALUE_NE] = VEC_NE,
    };

    return b ? vec_binary(lowering->program, operations[kind], a, b)
             : vec_unary(lowering->program, operations[kind], a);
}

/* Whether the copy's value is that of the first copy. */
static bool repeats_first(const Lowering *lowering, const Value *value, int copy)
{
    bool same = copy > 0 && value->kind != VALUE_INDEX;

    for (int i = 0; same && i < value->count; i++)
        same =
            lowered(lowering, value->operands[i], copy) == lowered(lowering, value->operands[i], 0);
    return same;
}

Vec *lower_pure(const Lowering *lowering, const Value *value, int copy)
{
    static const VectorOp conversions[] = {[LANE_F64] = VEC_TO_F64,
                                           [LANE_F32] = VEC_TO_F32,
                                           [LANE_I64] = VEC_TO_I64,
                                           [LANE_I32] = VEC_TO_I32};
    VecProgram *program = lowering->program;
    Vec *operands[3] = {NULL, NULL, NULL};

    if (repeats_first(lowering, value, copy))
        return lowered(lowering, value, 0);
    for (int i = 0; i < value->count; i++)
        operands[i] = lowered(lowering, value->operands[i], copy);
    switch (value->kind) {
    case VALUE_CONSTANT:
        return lowered(lowering, value, copy);
    case VALUE_UNIFORM:
        return lower_uniform(lowering, value, copy);
    case VALUE_INDEX:
        return lower_index(lowering, value, copy);
    case VALUE_ACTIVE:
        return lowering->active;
    case VALUE_FMA:
        return vec_fma(program, operands[0], operands[1], operands[2]);
    case VALUE_SELECT:
        return vec_select(program, operands[0], operands[1], operands[2]);
    case VALUE_CONVERT:
        return vec_unary(program, conversions[value->type], operands[0]);
    case VALUE_MATH:
        return vec_math(program, value->function, operands[0], operands[1]);
    default:
        return lower_operation(lowering, value->kind, operands[0], operands[1]);
    }
}
