/* Expressions as values: Fortran's operators and intrinsics in the few operations of the graph. */
#include "analysis/values/builder.h"
#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"

#include <math.h>

enum { LARGEST_FORMULA = 64, LARGEST_EXPONENT = 64 };

/* ---- Formulas ---- */

typedef struct {
    Builder *builder;
    bool failed;
} Substitution;

static const Expr *substitute(const Expr *expr, void *data)
{
    Substitution *substitution = data;
    Builder *builder = substitution->builder;

    if (expr->kind == EXPR_CALL ||
        (expr->kind == EXPR_INTRINSIC && !intrinsic_is_pure(expr->intrinsic)))
        substitution->failed = true;
    if (expr->kind == EXPR_ELEMENT)
        for (guint i = 0; i < builder->trip->written->len; i++)
            substitution->failed |=
                variables_overlap(expr->symbol, builder->trip->written->pdata[i]);
    if (expr->kind != EXPR_NAME || !list_has(builder->varying, expr->symbol))
        return NULL;

    Binding binding = builder->path.bindings[builder_position(builder, expr->symbol)];

    substitution->failed |= binding.value && !binding.formula;
    return binding.formula;
}

const Expr *formula_of(Builder *builder, const Expr *expr)
{
    Substitution substitution = {builder, false};
    const Expr *formula = expr_rewrite(builder->arena, expr, substitute, &substitution);

    /* K = K + K, over and over, would double it each time. */
    if (substitution.failed || (formula != expr && expr_is_larger(formula, LARGEST_FORMULA)))
        return NULL;
    return formula;
}

const Expr *uniform_of(Builder *builder, const Expr *expr)
{
    const Expr *formula = formula_of(builder, expr);

    return formula && expr_is_invariant(formula, builder->varying) ? formula : NULL;
}

static bool find_risk(const Expr *expr, void *risky)
{
    bool divides = (expr->kind == EXPR_BINARY && (expr->op == OP_DIVIDE || expr->op == OP_POWER)) ||
                   (expr->kind == EXPR_INTRINSIC &&
                    (expr->intrinsic == INTRINSIC_MOD || expr->intrinsic == INTRINSIC_MODULO));
    int64_t divisor = 0;

    if (expr->kind == EXPR_ELEMENT || expr->kind == EXPR_SUBSTRING ||
        (divides && expr->operands[1]->kind != EXPR_REAL &&
         !(expr_integer_value(expr->operands[1], &divisor) && divisor > 0)))
        *(bool *)risky = true;
    return true;
}

static const Value *uniform(Builder *builder, const Expr *formula, LaneType type)
{
    const Value *condition = builder->path.condition;
    Value wanted = {.kind = VALUE_UNIFORM, .type = type, .expr = formula, .operands = &condition};
    bool risky = false;

    if (formula->kind == EXPR_INTEGER)
        return value_integer(builder->graph, type, formula->integer);
    if (formula->kind == EXPR_REAL)
        return value_constant(builder->graph, type, formula->real);
    if (formula->kind == EXPR_LOGICAL)
        return value_integer(builder->graph, type, formula->logical);
    expr_walk(formula, find_risk, &risky);
    if (risky && (!value_is(condition, 1) || builder->trip->bail || builder->depth > 0)) {
        wanted.count = 1;
        wanted.after = builder->trip->bail;
    }
    wanted.invariant = wanted.count == 0 && expr_is_invariant(formula, builder->trip->written);
    return value_share(builder->graph, wanted);
}

/* ---- Arithmetic ---- */

/* `value`, or 1 in the lanes where the source would not use it: no lane divides by zero or takes
 * the root of a negative number that the source does not. */
static const Value *harmless(Builder *builder, const Value *value)
{
    ValueGraph *graph = builder->graph;

    if (value->kind == VALUE_CONSTANT && !value_is(value, 0))
        return value;
    if (value->invariant && lane_is_real(value->type) && value_is(builder->path.condition, 1))
        return value;

    const Value *active = value_share(graph, (Value){.kind = VALUE_ACTIVE, .type = LANE_MASK});
    const Value *used = value_binary(graph, VALUE_AND, active, builder->path.condition);

    return value_select(graph, used, value, value_constant(graph, value->type, 1));
}

static bool is_power_of_two(const Value *value)
{
    return value->kind == VALUE_CONSTANT && !lane_is_real(value->type) && value->integer > 0 &&
           (value->integer & (value->integer - 1)) == 0;
}

/* `operation` on the size of `a`, with the sign of `a` put back. */
static const Value *on_size(ValueGraph *graph, ValueKind operation, const Value *a, int64_t operand)
{
    const Value *size = value_binary(graph, operation, value_unary(graph, VALUE_ABS, a),
                                     value_integer(graph, a->type, operand));
    const Value *negative = value_binary(graph, VALUE_LT, a, value_integer(graph, a->type, 0));

    return value_select(graph, negative, value_unary(graph, VALUE_NEGATE, size), size);
}

static const Value *divide(Builder *builder, const Value *a, const Value *b)
{
    if (is_power_of_two(b))
        return on_size(builder->graph, VALUE_SHIFT_RIGHT, a, g_bit_nth_lsf((gulong)b->integer, -1));

    const Value *operands[] = {a, harmless(builder, b)};
    Value wanted = {.kind = VALUE_DIVIDE, .type = a->type, .count = 2, .operands = operands};

    if (value_may_fault(&wanted))
        wanted.after = builder->trip->bail;
    return value_share(builder->graph, wanted);
}

static const Value *math(Builder *builder, const char *function, const Value *a, const Value *b)
{
    const Value *operands[] = {harmless(builder, a), b ? harmless(builder, b) : NULL};

    return value_share(builder->graph, (Value){.kind = VALUE_MATH,
                                               .type = a->type,
                                               .count = b ? 2 : 1,
                                               .operands = operands,
                                               .function = function});
}

/* By repeated squaring, from the exponent's lowest bit up. */
static const Value *power(Builder *builder, const Expr *expr)
{
    ValueGraph *graph = builder->graph;
    const Value *base = value_of(builder, expr->operands[0]), *product = NULL;
    int64_t exponent = 0;

    if (expr->operands[1]->type.base == TYPE_REAL)
        return math(builder, "pow", base, value_of(builder, expr->operands[1]));
    if (!expr_integer_value(expr->operands[1], &exponent) || exponent > LARGEST_EXPONENT ||
        exponent < (lane_is_real(base->type) ? -LARGEST_EXPONENT : 0))
        return builder_refuse(builder, expr->span, "the exponent of %s is not a small constant",
                              fortran_expr(builder->arena, expr));
    for (int64_t bits = ABS(exponent); bits > 0; bits /= 2) {
        if (bits % 2 == 1)
            product = product ? value_binary(graph, VALUE_MULTIPLY, product, base) : base;
        base = value_binary(graph, VALUE_MULTIPLY, base, base);
    }
    const Value *one = value_constant(graph, base->type, 1);

    return !product ? one : exponent < 0 ? divide(builder, one, product) : product;
}

/* An operand that the source looks at only if the condition holds. */
static const Value *value_where(Builder *builder, const Value *condition, const Expr *expr)
{
    const Value *before = builder->path.condition;
    guint known = builder->path.known->len;

    builder->path.condition = value_binary(builder->graph, VALUE_AND, before, condition);

    const Value *value = value_of(builder, expr);

    g_ptr_array_set_size(builder->path.known, (int)known);
    builder->path.condition = before;
    return value;
}

static const Value *merge(Builder *builder, const Expr *expr)
{
    const Value *condition = value_of(builder, expr->operands[2]);
    const Value *chosen = value_where(builder, condition, expr->operands[0]);

    return value_select(
        builder->graph, condition, chosen,
        value_where(builder, value_unary(builder->graph, VALUE_NOT, condition), expr->operands[1]));
}

/* Fortran may evaluate both operands, but programs count on the first to protect the second. A
 * search does evaluate both, since it can read ahead only in whole vectors. */
static const Value *short_circuit(Builder *builder, const Expr *expr)
{
    ValueGraph *graph = builder->graph;
    const Value *left = value_of(builder, expr->operands[0]);
    const Value *open = expr->op == OP_AND ? left : value_unary(graph, VALUE_NOT, left);
    const Value *right = builder->trip->exits ? value_of(builder, expr->operands[1])
                                              : value_where(builder, open, expr->operands[1]);

    return value_binary(graph, expr->op == OP_AND ? VALUE_AND : VALUE_OR, left, right);
}

/* MOD(I, 2) is zero just when MODULO(I, 2) is, which needs no care for the sign. */
static const Expr *left_operand(Arena *arena, const Expr *expr)
{
    const Expr *left = expr->operands[0];
    int64_t divisor = 0;

    if ((expr->op == OP_EQ || expr->op == OP_NE) && expr_is_integer(expr->operands[1], 0) &&
        left->kind == EXPR_INTRINSIC && left->intrinsic == INTRINSIC_MOD &&
        expr_integer_value(left->operands[1], &divisor) && __builtin_popcountll(divisor) == 1)
        return expr_intrinsic(arena, INTRINSIC_MODULO, left->type, 2, left->operands);
    return left;
}

static const Value *binary(Builder *builder, const Expr *expr)
{
    static const ValueKind kinds[] = {[OP_ADD] = VALUE_ADD,
                                      [OP_SUBTRACT] = VALUE_SUBTRACT,
                                      [OP_MULTIPLY] = VALUE_MULTIPLY,
                                      [OP_LT] = VALUE_LT,
                                      [OP_LE] = VALUE_LE,
                                      [OP_EQ] = VALUE_EQ,
                                      [OP_NE] = VALUE_NE,
                                      [OP_GE] = VALUE_LE,
                                      [OP_GT] = VALUE_LT,
                                      [OP_EQV] = VALUE_XOR,
                                      [OP_NEQV] = VALUE_XOR};

    if (expr->op == OP_POWER)
        return power(builder, expr);
    if (expr->op == OP_AND || expr->op == OP_OR)
        return short_circuit(builder, expr);

    const Expr *taken = expr_taken_from_zero(expr);

    if (taken)
        return value_unary(builder->graph, VALUE_NEGATE, value_of(builder, taken));

    const Value *a = value_of(builder, left_operand(builder->arena, expr));
    const Value *b = value_of(builder, expr->operands[1]);

    if (expr->op == OP_DIVIDE)
        return divide(builder, a, b);
    if (expr->op == OP_EQV)
        b = value_unary(builder->graph, VALUE_NOT, b);
    if (expr->op == OP_GE || expr->op == OP_GT)
        return value_binary(builder->graph, kinds[expr->op], b, a);
    return value_binary(builder->graph, kinds[expr->op], a, b);
}

/* ---- Intrinsics ---- */

/* Halves go away from zero. Adding a whole half would carry the number just below it up to 1. */
static const Value *round_to_nearest(ValueGraph *graph, const Value *x)
{
    double half = x->type == LANE_F64 ? nextafter(0.5, 0) : nextafterf(0.5F, 0);
    const Value *nudge =
        value_binary(graph, VALUE_COPYSIGN, value_constant(graph, x->type, half), x);

    return value_unary(graph, VALUE_TRUNCATE, value_binary(graph, VALUE_ADD, x, nudge));
}

static const Value *integer_remainder(Builder *builder, const Value *a, const Value *b,
                                      bool floored)
{
    ValueGraph *graph = builder->graph;

    if (is_power_of_two(b))
        return floored ? value_binary(graph, VALUE_AND, a,
                                      value_integer(graph, a->type, b->integer - 1))
                       : on_size(graph, VALUE_AND, a, b->integer - 1);

    const Value *whole = value_binary(graph, VALUE_MULTIPLY, divide(builder, a, b), b);
    const Value *rest = value_binary(graph, VALUE_SUBTRACT, a, whole);

    if (!floored)
        return rest;

    const Value *zero = value_integer(graph, a->type, 0);
    const Value *unlike =
        value_binary(graph, VALUE_LT, value_binary(graph, VALUE_XOR, rest, b), zero);
    const Value *inexact = value_binary(graph, VALUE_NE, rest, zero);
    const Value *wraps = value_binary(graph, VALUE_AND, unlike, inexact);

    return value_select(graph, wraps, value_binary(graph, VALUE_ADD, rest, b), rest);
}

static const Value *sign(ValueGraph *graph, const Value *a, const Value *b)
{
    if (lane_is_real(a->type))
        return value_binary(graph, VALUE_COPYSIGN, a, b);

    const Value *size = value_unary(graph, VALUE_ABS, a);
    const Value *negative = value_binary(graph, VALUE_LT, b, value_integer(graph, b->type, 0));

    return value_select(graph, negative, value_unary(graph, VALUE_NEGATE, size), size);
}

static const Value *excess(ValueGraph *graph, const Value *a, const Value *b)
{
    const Value *difference = value_binary(graph, VALUE_SUBTRACT, a, b);
    const Value *zero = value_constant(graph, a->type, 0);

    return value_select(graph, value_binary(graph, VALUE_LE, difference, zero), zero, difference);
}

static const Value *extremum(ValueGraph *graph, ValueKind kind, int count, const Value **arguments)
{
    const Value *best = arguments[0];

    for (int i = 1; i < count; i++)
        best = value_share(graph, (Value){.kind = kind,
                                          .type = best->type,
                                          .count = 2,
                                          .operands = (const Value *[]){best, arguments[i]},
                                          .any_order = true});
    return best;
}

/* NULL if it is not a bit intrinsic that takes a position. */
static const Value *bit_intrinsic(ValueGraph *graph, Intrinsic which, const Value **arguments)
{
    const Value *bits = arguments[0], *place = value_convert(graph, bits->type, arguments[1]);
    const Value *one = value_integer(graph, bits->type, 1);
    const Value *bit = value_binary(graph, VALUE_SHIFT_LEFT, one, place);
    const Value *up = value_binary(graph, VALUE_SHIFT_LEFT, bits, place);
    const Value *down = value_binary(graph, VALUE_SHIFT_RIGHT, bits, place);
    const Value *back =
        value_binary(graph, VALUE_SHIFT_RIGHT, bits, value_unary(graph, VALUE_NEGATE, place));

    switch (which) {
    case INTRINSIC_SHIFTL:
        return up;
    case INTRINSIC_SHIFTR:
        return down;
    case INTRINSIC_ISHFT: /* a negative count shifts everything out */
        if (place->kind == VALUE_CONSTANT)
            return place->integer < 0 ? back : up;
        return value_binary(graph, VALUE_OR, up, back);
    case INTRINSIC_IBSET:
        return value_binary(graph, VALUE_OR, bits, bit);
    case INTRINSIC_IBCLR:
        return value_binary(graph, VALUE_AND, bits, value_unary(graph, VALUE_NOT, bit));
    case INTRINSIC_BTEST:
        return value_binary(graph, VALUE_EQ, value_binary(graph, VALUE_AND, bits, bit), bit);
    case INTRINSIC_IBITS:
        bit = value_binary(graph, VALUE_SHIFT_LEFT, one,
                           value_convert(graph, bits->type, arguments[2]));
        return value_binary(graph, VALUE_AND, down, value_binary(graph, VALUE_SUBTRACT, bit, one));
    default:
        return NULL;
    }
}

static const char *math_function(Intrinsic which)
{
    static const char *const functions[] = {
        [INTRINSIC_MOD] = "fmod",    [INTRINSIC_EXP] = "exp",     [INTRINSIC_LOG] = "log",
        [INTRINSIC_LOG10] = "log10", [INTRINSIC_SIN] = "sin",     [INTRINSIC_COS] = "cos",
        [INTRINSIC_TAN] = "tan",     [INTRINSIC_ASIN] = "asin",   [INTRINSIC_ACOS] = "acos",
        [INTRINSIC_ATAN] = "atan",   [INTRINSIC_ATAN2] = "atan2", [INTRINSIC_SINH] = "sinh",
        [INTRINSIC_COSH] = "cosh",   [INTRINSIC_TANH] = "tanh",   [INTRINSIC_ASINH] = "asinh",
        [INTRINSIC_ACOSH] = "acosh", [INTRINSIC_ATANH] = "atanh", [INTRINSIC_ERF] = "erf",
        [INTRINSIC_ERFC] = "erfc",   [INTRINSIC_HYPOT] = "hypot"};

    return which < G_N_ELEMENTS(functions) ? functions[which] : NULL;
}

/* NULL if the graph has no operations for it. */
static const Value *apply_intrinsic(Builder *builder, const Expr *expr, const Value **arguments)
{
    ValueGraph *graph = builder->graph;
    const Value *a = arguments[0], *b = arguments[expr->count > 1];
    LaneType type = lane_type(expr->type);
    Intrinsic which = expr->intrinsic;

    if (lane_is_real(a->type) && math_function(which))
        return math(builder, math_function(which), a, expr->count > 1 ? b : NULL);
    switch (which) {
    case INTRINSIC_ABS:
        return value_unary(graph, VALUE_ABS, a);
    case INTRINSIC_MAX:
        return extremum(graph, VALUE_MAX, expr->count, arguments);
    case INTRINSIC_MIN:
        return extremum(graph, VALUE_MIN, expr->count, arguments);
    case INTRINSIC_MOD:
    case INTRINSIC_MODULO:
        return lane_is_real(type) ? NULL
                                  : integer_remainder(builder, a, b, which == INTRINSIC_MODULO);
    case INTRINSIC_SIGN:
        return sign(graph, a, b);
    case INTRINSIC_DIM:
        return excess(graph, a, b);
    case INTRINSIC_AINT:
        return value_convert(graph, type, value_unary(graph, VALUE_TRUNCATE, a));
    case INTRINSIC_ANINT:
    case INTRINSIC_NINT:
        return value_convert(graph, type, round_to_nearest(graph, a));
    case INTRINSIC_FLOOR:
        return value_convert(graph, type, value_unary(graph, VALUE_FLOOR, a));
    case INTRINSIC_CEILING:
        return value_convert(graph, type, value_unary(graph, VALUE_CEILING, a));
    case INTRINSIC_SQRT:
        return value_unary(graph, VALUE_SQRT, harmless(builder, a));
    case INTRINSIC_ISNAN:
        return value_binary(graph, VALUE_NE, a, a);
    case INTRINSIC_FMA:
        return value_fma(graph, a, b, arguments[2]);
    case INTRINSIC_IAND:
        return value_binary(graph, VALUE_AND, a, b);
    case INTRINSIC_IOR:
        return value_binary(graph, VALUE_OR, a, b);
    case INTRINSIC_IEOR:
        return value_binary(graph, VALUE_XOR, a, b);
    case INTRINSIC_NOT:
        return value_unary(graph, VALUE_NOT, a);
    default:
        return expr->count > 1 && !lane_is_real(a->type) ? bit_intrinsic(graph, which, arguments)
                                                         : NULL;
    }
}

static bool is_complex_element(const Expr *expr)
{
    return expr->kind == EXPR_ELEMENT && expr->type.base == TYPE_COMPLEX;
}

static const Value *intrinsic(Builder *builder, const Expr *expr)
{
    const Value **arguments = NEW_ARRAY(builder->arena, const Value *, expr->count);
    const Value *result = NULL;

    if (expr->intrinsic == INTRINSIC_AIMAG && is_complex_element(expr->operands[0]))
        return memory_load(builder, expr->operands[0], 1);
    if (expr->intrinsic == INTRINSIC_MERGE)
        return merge(builder, expr);
    if (expr->count > 0 && intrinsic_is_pure(expr->intrinsic)) {
        for (int i = 0; i < expr->count; i++)
            arguments[i] = value_of(builder, expr->operands[i]);
        result = apply_intrinsic(builder, expr, arguments);
    }
    return result ? result
                  : builder_refuse(builder, expr->span, "%s has no vector form",
                                   intrinsic_name(expr->intrinsic));
}

static const Value *scalar(Builder *builder, const Symbol *symbol, LaneType type)
{
    if (symbol == builder->trip->loop->loop.variable)
        return value_share(builder->graph,
                           (Value){.kind = VALUE_INDEX, .type = type, .symbol = symbol});
    return builder_scalar(builder, &builder->path, builder_position(builder, symbol));
}

const Value *value_of(Builder *builder, const Expr *expr)
{
    LaneType type = lane_type(expr->type);

    if (type == LANE_TYPES)
        return builder_refuse(builder, expr->span, "vectors do not hold the type of %s",
                              fortran_expr(builder->arena, expr));

    /* In an inner loop, spreading a number from memory costs less than one just computed. */
    const Expr *formula = uniform_of(builder, expr);

    if (formula && !(builder->depth > 0 && lane_is_real(type) && expr->kind == EXPR_BINARY &&
                     !expr_is_invariant(formula, builder->trip->written)))
        return uniform(builder, formula, type);

    const Expr *operand = expr->count > 0 ? expr->operands[0] : expr;

    switch (expr->kind) {
    case EXPR_NAME:
        return scalar(builder, expr->symbol, type);
    case EXPR_ELEMENT:
        return memory_load(builder, expr, 0);
    case EXPR_PARENS:
        return value_of(builder, operand);
    case EXPR_UNARY:
        return value_unary(builder->graph, expr->op == OP_NOT ? VALUE_NOT : VALUE_NEGATE,
                           value_of(builder, operand));
    case EXPR_BINARY:
        return binary(builder, expr);
    case EXPR_CONVERT:
        if ((type == LANE_MASK) != (operand->type.base == TYPE_LOGICAL))
            break;
        return value_convert(builder->graph, type,
                             is_complex_element(operand) ? memory_load(builder, operand, 0)
                                                         : value_of(builder, operand));
    case EXPR_INTRINSIC:
        return intrinsic(builder, expr);
    case EXPR_CALL:
        return builder_refuse(builder, expr->span, "the call to %s has no vector form",
                              expr->symbol->name);
    default:
        break;
    }
    return builder_refuse(builder, expr->span, "%s has no vector form",
                          fortran_expr(builder->arena, expr));
}
