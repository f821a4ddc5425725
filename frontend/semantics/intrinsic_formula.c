/* Formulas for the intrinsics on bits and on the parts of a REAL that C and vectors lack. */
#include "frontend/semantics/intrinsic_formula.h"

#include "frontend/semantics/array/loops.h"
#include "frontend/semantics/constant.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/types.h"

#include <float.h>

/* The values that libgfortran gives IOSTAT=. */
enum { END_OF_FILE = -1, END_OF_RECORD = -2 };

static const Expr *unary(Scope *scope, Intrinsic intrinsic, const Expr *a)
{
    return expr_intrinsic(scope->arena, intrinsic, a->type, 1, &a);
}

static const Expr *binary(Scope *scope, Intrinsic intrinsic, const Expr *a, const Expr *b)
{
    return expr_intrinsic(scope->arena, intrinsic, a->type, 2, (const Expr *[]){a, b});
}

static const Expr *like(Scope *scope, const Expr *other, int64_t value)
{
    return expr_integer(scope->arena, other->type, value);
}

/* How many of the bits of `type` are left beside `count`. */
static const Expr *other_bits(Scope *scope, Type type, const Expr *count)
{
    return expr_binary(scope->arena, OP_SUBTRACT, like(scope, count, 8 * type.kind), count);
}

/* With their top bits turned over, numbers compare as they would without signs. */
static const Expr *compare_bits(Scope *scope, Operator op, const Expr *a, const Expr *b)
{
    const Expr *top = unary(scope, INTRINSIC_NOT, like(scope, a, type_largest(a->type)));

    return expr_binary(scope->arena, op, binary(scope, INTRINSIC_IEOR, a, top),
                       binary(scope, INTRINSIC_IEOR, b, top));
}

/* An argument that a formula reads twice. */
static const Expr *repeatable(Scope *scope, const Expr *value)
{
    return scope->may_hoist ? hoist_scalars(scope, value, NULL) : value;
}

static const Expr *double_shift(Scope *scope, const Expr *a, const Expr *b, const Expr *left)
{
    return binary(scope, INTRINSIC_IOR, binary(scope, INTRINSIC_SHIFTL, a, left),
                  binary(scope, INTRINSIC_SHIFTR, b, other_bits(scope, a->type, left)));
}

static const Expr *merge_bits(Scope *scope, const Expr *a, const Expr *b, const Expr *mask)
{
    return binary(scope, INTRINSIC_IOR, binary(scope, INTRINSIC_IAND, a, mask),
                  binary(scope, INTRINSIC_IAND, b, unary(scope, INTRINSIC_NOT, mask)));
}

static const Expr *in_degrees(Scope *scope, const Expr *radians)
{
    return expr_binary(scope->arena, OP_MULTIPLY, radians,
                       expr_real(scope->arena, radians->type, 180 / G_PI));
}

/* The bits that N - 1 needs. */
static const Expr *log2_rounded_up(Scope *scope, const Expr *n)
{
    const Expr *below = expr_max(scope->arena, expr_plus(scope->arena, n, -1), like(scope, n, 0));

    return other_bits(scope, n->type, unary(scope, INTRINSIC_LEADZ, below));
}

const Expr *intrinsic_formula(Scope *scope, const IntrinsicCall *call)
{
    static const Operator comparisons[] = {
        [FORMULA_BGE] = OP_GE, [FORMULA_BGT] = OP_GT, [FORMULA_BLE] = OP_LE, [FORMULA_BLT] = OP_LT};
    Arena *arena = scope->arena;
    const Expr *a = call->arguments[0].value, *b = call->arguments[1].value;
    const Expr *c = call->count > 2 ? repeatable(scope, call->arguments[2].value) : a;
    Type type = intrinsic_result_type(scope, call);
    Formula formula = call->form->code;

    switch (formula) {
    case FORMULA_ACOSD:
        return in_degrees(scope, unary(scope, INTRINSIC_ACOS, a));
    case FORMULA_ASIND:
        return in_degrees(scope, unary(scope, INTRINSIC_ASIN, a));
    case FORMULA_ATAND:
        return in_degrees(scope, unary(scope, INTRINSIC_ATAN, a));
    case FORMULA_ATAN2D:
        return in_degrees(scope, binary(scope, INTRINSIC_ATAN2, a, converted(scope, b, type)));
    case FORMULA_BGE:
    case FORMULA_BGT:
    case FORMULA_BLE:
    case FORMULA_BLT:
        return compare_bits(scope, comparisons[formula], a, b);
    case FORMULA_COTAN:
        return expr_binary(arena, OP_DIVIDE, expr_real(arena, type, 1),
                           unary(scope, INTRINSIC_TAN, a));
    case FORMULA_DSHIFTL:
        return double_shift(scope, a, b, c);
    case FORMULA_DSHIFTR:
        return double_shift(scope, a, b, other_bits(scope, type, c));
    case FORMULA_IS_IOSTAT_END:
        return expr_binary(arena, OP_EQ, a, like(scope, a, END_OF_FILE));
    case FORMULA_IS_IOSTAT_EOR:
        return expr_binary(arena, OP_EQ, a, like(scope, a, END_OF_RECORD));
    case FORMULA_LOG2:
        return log2_rounded_up(scope, a);
    case FORMULA_MASKL:
    case FORMULA_MASKR:
        return binary(scope, formula == FORMULA_MASKL ? INTRINSIC_SHIFTL : INTRINSIC_SHIFTR,
                      expr_integer(arena, type, -1), other_bits(scope, type, a));
    case FORMULA_MERGE_BITS:
        return merge_bits(scope, a, b, c);
    case FORMULA_POPPAR:
        a = expr_intrinsic(arena, INTRINSIC_POPCNT, type, 1, &a);
        return binary(scope, INTRINSIC_IAND, a, like(scope, a, 1));
    case FORMULA_RRSPACING:
        return binary(
            scope, INTRINSIC_SCALE,
            unary(scope, INTRINSIC_ABS, unary(scope, INTRINSIC_FRACTION, a)),
            expr_integer(arena, scope->integer, type.kind == 4 ? FLT_MANT_DIG : DBL_MANT_DIG));
    case FORMULA_SET_EXPONENT:
        break;
    }
    return binary(scope, INTRINSIC_SCALE, unary(scope, INTRINSIC_FRACTION, a), b);
}

/* The string with blanks after it, up to `length`. */
static const Expr *lengthened(Scope *scope, const Expr *string, const Expr *length, Span span)
{
    const Expr *missing =
        expr_binary(scope->arena, OP_SUBTRACT, length, string_length(scope, string));
    const Expr *blank = constant_expr(
        scope, &(Constant){.type.base = TYPE_CHARACTER, .bytes = " ", .length = 1}, span);
    int64_t count = -1;

    if (expr_integer_value(missing, &count) && count == 0)
        return string;
    return operator_expr(scope, OP_CONCATENATE, span, string,
                         expr_intrinsic(scope->arena, INTRINSIC_REPEAT,
                                        character_type(scope, count), 2,
                                        (const Expr *[]){blank, missing}));
}

const Expr *extreme_string(Scope *scope, const IntrinsicCall *call)
{
    const Expr *best = repeatable(scope, call->arguments[0].value);

    for (int i = 1; i < call->count; i++) {
        const Expr *next = repeatable(scope, call->arguments[i].value);
        const Expr *length =
            expr_max(scope->arena, string_length(scope, best), string_length(scope, next));
        const Expr *wins = operator_expr(scope, call->form->code == INTRINSIC_MAX ? OP_GT : OP_LT,
                                         call->span, next, best);

        best = chosen(scope, wins, lengthened(scope, next, length, call->span),
                      lengthened(scope, best, length, call->span));
    }
    return expr_parens(scope->arena, best);
}

const Expr *moved_bits(Scope *scope, const IntrinsicCall *call)
{
    const Argument *arguments = call->arguments;
    const Expr *to = arguments[3].value, *position = repeatable(scope, arguments[4].value);
    const Expr *ones = binary(scope, INTRINSIC_SHIFTR, like(scope, to, -1),
                              other_bits(scope, to->type, arguments[2].value));
    const Expr *bits = binary(scope, INTRINSIC_SHIFTR,
                              converted(scope, arguments[0].value, to->type), arguments[1].value);

    return merge_bits(scope, binary(scope, INTRINSIC_SHIFTL, bits, position), to,
                      repeatable(scope, binary(scope, INTRINSIC_SHIFTL, ones, position)));
}
