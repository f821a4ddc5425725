/* Building the vector IR, with the simplifications that keep the C short. */
#include "backend/simd/node.h"

#include "backend/simd/table.h"
#include "frontend/build.h"

#include <math.h>
#include <string.h>

VecProgram *vec_program_new(CWriter *writer, const VectorShape *shape)
{
    Arena *arena = c_arena(writer);
    VecProgram *program = NEW(arena, VecProgram);

    *program = (VecProgram){arena, writer, shape, arena_list(arena), arena_list(arena), 0};
    return program;
}

int vec_lanes(const VecProgram *program)
{
    return shape_lanes(program->shape);
}

LaneType vec_type(const Vec *value)
{
    return value->type;
}

bool vec_is_invariant(const Vec *value)
{
    return value->invariant;
}

bool vec_is_true(const Vec *mask)
{
    return mask->all_true;
}

Vec *vec_called(Vec *value, const char *hint)
{
    if (!value->hint)
        value->hint = hint;
    return value;
}

static bool same(const Vec *a, const Vec *b)
{
    return a->kind == b->kind && a->op == b->op && a->on == b->on && a->count == b->count &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0 &&
           memcmp(a->lanes, b->lanes, sizeof a->lanes) == 0 && g_strcmp0(a->text, b->text) == 0;
}

static Vec *add(VecProgram *program, Vec node)
{
    while (node.count < MOST_OPERANDS && node.operands[node.count])
        node.count++;
    if (node.kind != NODE_TEXT) {
        node.invariant = node.kind < NODE_READ;
        for (int i = 0; i < node.count; i++)
            node.invariant &= node.operands[i]->invariant;
    }
    for (guint i = 0; node.invariant && i < program->invariants->len; i++)
        if (same(program->invariants->pdata[i], &node))
            return program->invariants->pdata[i];

    node.epoch = program->statements;
    program->statements += node.kind >= NODE_VARIABLE && node.kind != NODE_HOIST;

    Vec *added = arena_copy(program->arena, &node, sizeof node);

    g_ptr_array_add(node.invariant ? program->invariants : program->nodes, added);
    return added;
}

Vec *vec_text(VecProgram *program, const char *text, bool invariant)
{
    return add(program,
               (Vec){.kind = NODE_TEXT, .type = LANE_TYPES, .text = text, .invariant = invariant});
}

static Vec *with_pattern(VecProgram *program, NodeKind kind, const char *pattern, Vec *a, Vec *b)
{
    return add(program,
               (Vec){.kind = kind, .type = LANE_TYPES, .text = pattern, .operands = {a, b}});
}

Vec *vec_scalar(VecProgram *program, const char *pattern, Vec *a, Vec *b)
{
    return with_pattern(program, NODE_SCALAR, pattern, a, b);
}

static LaneType result_type(VectorOp op, LaneType on)
{
    switch (op) {
    case VEC_STORE:
    case VEC_STORE_MASKED:
    case VEC_STORE_STRIDED:
    case VEC_SCATTER:
    case VEC_SCATTER_MASKED:
    case VEC_COMPRESS_STORE:
    case VEC_FIRST:
    case VEC_BITS:
    case VEC_ANY:
    case VEC_EITHER:
    case VEC_ALL:
        return LANE_TYPES;
    case VEC_LT:
    case VEC_LE:
    case VEC_EQ:
    case VEC_NE:
        return LANE_MASK;
    case VEC_TO_F64:
        return LANE_F64;
    case VEC_TO_F32:
        return LANE_F32;
    case VEC_TO_I64:
        return LANE_I64;
    case VEC_TO_I32:
        return LANE_I32;
    case VEC_AS_BITS:
        return lane_bits(on);
    default:
        return on;
    }
}

Vec *vec_op(VecProgram *program, VectorOp op, LaneType on, ...)
{
    Vec node = {.kind = NODE_OP, .op = op, .on = on, .type = result_type(op, on)};
    va_list operands;

    va_start(operands, on);
    for (Vec *operand = va_arg(operands, Vec *); operand; operand = va_arg(operands, Vec *))
        node.operands[node.count++] = operand;
    va_end(operands);
    return add(program, node);
}

static Vec *constant(VecProgram *program, LaneType type, const char *text, const char *hint)
{
    return vec_called(vec_op(program, VEC_SPLAT, type, vec_text(program, text, true), NULL), hint);
}

Vec *vec_real(VecProgram *program, LaneType type, double value)
{
    Arena *arena = program->arena;
    Type real = {.base = TYPE_REAL, .kind = lane_bytes(type)};
    const char *size =
        isinf(value) ? "INFINITY" : c_expr(program->writer, expr_real(arena, real, fabs(value)));
    Vec *splat = constant(program, type, signbit(value) ? arena_printf(arena, "-%s", size) : size,
                          value == 0     ? "zero"
                          : value == 1   ? "one"
                          : value == 0.5 ? "half"
                          : isinf(value) ? "infinity"
                                         : NULL);

    splat->zero = value == 0 && !signbit(value);
    return splat;
}

Vec *vec_integer(VecProgram *program, LaneType type, int64_t value)
{
    const char *text = value == INT64_MIN   ? "INT64_MIN"
                       : value == INT64_MAX ? "INT64_MAX"
                       : value == INT32_MIN ? "INT32_MIN"
                       : value == INT32_MAX
                           ? "INT32_MAX"
                           : arena_printf(program->arena, "%" G_GINT64_FORMAT, value);
    Vec *splat = constant(program, type, text, value == 0 ? "zero" : value == 1 ? "one" : NULL);

    splat->zero = value == 0;
    splat->all_true = type == LANE_MASK && value != 0;
    return splat;
}

static bool is_op(const Vec *value, VectorOp op)
{
    return value->kind == NODE_OP && value->op == op;
}

Vec *vec_unary(VecProgram *program, VectorOp op, Vec *a)
{
    if (((op == VEC_NOT || op == VEC_NEGATE) && is_op(a, op)) ||
        (op == VEC_AS_BITS && is_op(a, VEC_FROM_BITS)))
        return a->operands[0];
    return vec_op(program, op, a->type, op == VEC_ABS && is_op(a, VEC_NEGATE) ? a->operands[0] : a,
                  NULL);
}

static Vec *as_bits(VecProgram *program, Vec *value)
{
    return lane_is_real(value->type) ? vec_unary(program, VEC_AS_BITS, value) : value;
}

Vec *vec_binary(VecProgram *program, VectorOp op, Vec *a, Vec *b)
{
    if (op >= VEC_AND && op <= VEC_AND_NOT && lane_is_real(a->type)) {
        Vec *bits = as_bits(program, a);

        return vec_op(program, VEC_FROM_BITS, a->type,
                      vec_binary(program, op, bits, as_bits(program, b)), NULL);
    }
    if (op == VEC_MULTIPLY && is_op(a, VEC_NEGATE) && is_op(b, VEC_NEGATE))
        return vec_binary(program, op, a->operands[0], b->operands[0]);
    if (op == VEC_AND && (a->all_true || b->all_true))
        return a->all_true ? b : a;
    if (op == VEC_AND && is_op(a, VEC_NOT) && is_op(b, VEC_NOT))
        return vec_unary(program, VEC_NOT,
                         vec_binary(program, VEC_OR, a->operands[0], b->operands[0]));
    if (op == VEC_AND && is_op(b, VEC_NOT))
        return vec_binary(program, VEC_AND_NOT, a, b->operands[0]);
    if (op == VEC_AND && is_op(a, VEC_NOT))
        return vec_binary(program, VEC_AND_NOT, b, a->operands[0]);
    return vec_op(program, op, a->type, a, b, NULL);
}

Vec *vec_fma(VecProgram *program, Vec *a, Vec *b, Vec *c)
{
    if (is_op(a, VEC_NEGATE) && !a->invariant)
        return vec_op(program, VEC_FNMA, c->type, a->operands[0], b, c, NULL);
    if (is_op(b, VEC_NEGATE) && !b->invariant)
        return vec_op(program, VEC_FNMA, c->type, a, b->operands[0], c, NULL);
    if (is_op(c, VEC_NEGATE) && !c->invariant)
        return vec_op(program, VEC_FMS, c->type, a, b, c->operands[0], NULL);
    return vec_op(program, VEC_FMA, c->type, a, b, c, NULL);
}

Vec *vec_select(VecProgram *program, Vec *mask, Vec *a, Vec *b)
{
    if (mask->all_true)
        return a;
    if (is_op(mask, VEC_NOT))
        return vec_select(program, mask->operands[0], b, a);
    if (a->zero && !b->zero)
        return vec_op(program, VEC_DROP, a->type, mask, b, NULL);
    if (b->zero)
        return vec_op(program, VEC_KEEP, a->type, mask, a, NULL);
    return vec_op(program, VEC_SELECT, a->type, mask, a, b, NULL);
}

Vec *vec_math(VecProgram *program, const char *function, Vec *a, Vec *b)
{
    return add(program,
               (Vec){.kind = NODE_MATH, .type = a->type, .text = function, .operands = {a, b}});
}

Vec *vec_load(VecProgram *program, LaneType type, Vec *address, const void *stream, int place)
{
    Vec *load = vec_op(program, VEC_LOAD, type, address, NULL);

    load->stream = stream;
    load->place = place;
    return load;
}

static bool is_cheap(const Vec *value)
{
    return value->op == VEC_NEGATE || value->op == VEC_ABS || value->op == VEC_MULTIPLY ||
           value->op == VEC_ADD || value->op == VEC_XOR;
}

/* Where moving lanes between vectors is dear, lanes that lie side by side in memory are better
 * loaded again, even if that means redoing one operation on them, unless whole halves move. NULL if
 * they do not. */
static Vec *reloaded(VecProgram *program, const int *lanes, Vec *a, Vec *b, int operations)
{
    int width = vec_lanes(program), first = 0;

    if (a == b && is_op(a, VEC_SPLAT))
        return a;
    if (a->kind != NODE_OP || !is_op(b, a->op) || a->type != b->type)
        return NULL;
    if (!a->stream) {
        Vec again = *a;

        if (operations == 0 || !is_cheap(a) || lanes[0] % (width / 2) == 0)
            return NULL;
        for (int i = 0; i < a->count; i++) {
            again.operands[i] = reloaded(program, lanes, a->operands[i], b->operands[i], 0);
            if (!again.operands[i])
                return NULL;
        }
        return add(program, again);
    }
    if (a->stream != b->stream || MIN(a->epoch, b->epoch) != program->statements)
        return NULL;
    for (int k = 0; k < width; k++) {
        int place = (lanes[k] < width ? a : b)->place + lanes[k] % width;

        first = k == 0 ? place : first;
        if (place != first + k)
            return NULL;
    }
    const char *address = arena_printf(program->arena, "%s %c %d", a->operands[0]->text,
                                       first < a->place ? '-' : '+', ABS(first - a->place));

    return vec_called(
        vec_load(program, a->type, vec_text(program, address, false), a->stream, first), a->hint);
}

/* A set has no shuffles of masks, but it has those of the INTEGERs as wide as its lanes. */
static Vec *shuffle_mask(VecProgram *program, const int *lanes, Vec *mask)
{
    LaneType type = program->shape->wide ? LANE_I64 : LANE_I32;
    Vec *ones = vec_integer(program, type, -1);
    Vec *bits = vec_select(program, mask, ones, vec_integer(program, type, 0));

    return vec_binary(program, VEC_EQ, vec_shuffle(program, lanes, bits, NULL), ones);
}

Vec *vec_shuffle(VecProgram *program, const int *lanes, Vec *a, Vec *b)
{
    int width = vec_lanes(program);
    bool from_a = false, from_b = false, moves = false;
    Vec node = {.kind = NODE_SHUFFLE, .type = a->type};

    for (int k = 0; k < width; k++) {
        from_a |= lanes[k] < width || a == b;
        from_b |= lanes[k] >= width && a != b;
    }
    for (int k = 0; k < width; k++) {
        node.lanes[k] = from_a && from_b ? lanes[k] : lanes[k] % width;
        moves |= node.lanes[k] != k;
    }
    node.operands[0] = from_a ? a : b;
    node.operands[1] = from_a && from_b ? b : NULL;
    if (!moves || (!node.operands[1] && is_op(node.operands[0], VEC_SPLAT)))
        return node.operands[0];
    if (a->type == LANE_MASK)
        return shuffle_mask(program, lanes, a);

    Vec *again = program->shape->set->pairs_by_block && node.operands[1]
                     ? reloaded(program, lanes, a, b, 1)
                     : NULL;

    return again ? again : add(program, node);
}

Vec *vec_variable(VecProgram *program, const char *hint, Vec *first)
{
    return add(
        program,
        (Vec){.kind = NODE_VARIABLE, .type = first->type, .hint = hint, .operands = {first}});
}

Vec *vec_read(VecProgram *program, Vec *variable)
{
    return add(program, (Vec){.kind = NODE_READ,
                              .type = variable->type,
                              .hint = variable->hint,
                              .operands = {variable}});
}

void vec_assign(VecProgram *program, Vec *variable, Vec *value)
{
    /* An assignment just before this one may have changed the variable that `value` reads. */
    for (guint i = program->nodes->len; value->kind == NODE_READ && i > 0; i--) {
        const Vec *earlier = program->nodes->pdata[i - 1];

        if (earlier == value)
            break;
        value->must_name |=
            earlier->kind == NODE_ASSIGN && earlier->operands[0] == value->operands[0];
    }
    add(program, (Vec){.kind = NODE_ASSIGN, .operands = {variable, value}});
}

void vec_statement(VecProgram *program, const char *pattern, Vec *a, Vec *b)
{
    with_pattern(program, NODE_STATEMENT, pattern, a, b);
}

void vec_open(VecProgram *program, const char *pattern, Vec *a, Vec *b)
{
    with_pattern(program, NODE_OPEN, pattern, a, b);
}

void vec_reopen(VecProgram *program, const char *heading)
{
    with_pattern(program, NODE_REOPEN, heading, NULL, NULL);
}

void vec_close(VecProgram *program)
{
    add(program, (Vec){.kind = NODE_CLOSE});
}

void vec_perform(VecProgram *program, Vec *store)
{
    vec_statement(program, "$1;", store, NULL);
}

void vec_require(VecProgram *program, Vec *mask)
{
    if (is_op(mask, VEC_NOT))
        vec_forbid(program, mask->operands[0], NULL);
    else if (!mask->all_true)
        vec_statement(program, "if (!$1)\nbreak; /* to the scalar loop */",
                      vec_unary(program, VEC_ALL, mask), NULL);
}

void vec_forbid(VecProgram *program, Vec *mask, Vec *other)
{
    vec_statement(program, "if ($1)\nbreak; /* to the scalar loop */",
                  other ? vec_binary(program, VEC_EITHER, mask, other)
                        : vec_unary(program, VEC_ANY, mask),
                  NULL);
}

void vec_require_either(VecProgram *program, Vec *mask, Vec *other)
{
    Vec *all = vec_unary(program, VEC_ALL, mask);

    vec_statement(program, "if (__builtin_expect(!$1, 0) && !$2)\nbreak; /* to the scalar loop */",
                  all, vec_unary(program, VEC_ALL, other));
}

void vec_hoist_here(VecProgram *program)
{
    add(program, (Vec){.kind = NODE_HOIST});
}
