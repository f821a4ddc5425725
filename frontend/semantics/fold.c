/* Constant folding. As in gfortran, each operation is rounded once, to its own kind. Where C's
 * double would round twice or loosely, as in powers, the work is done in long double. */
#include "frontend/semantics/fold.h"

#include "frontend/semantics/expression.h"
#include "frontend/semantics/literal.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <complex.h>
#include <math.h>
#include <string.h>

enum { LONGEST_STRING = 1 << 24 };

typedef long double _Complex Wide;

int64_t largest_integer(Type type)
{
    return INT64_MAX >> (64 - 8 * type.kind);
}

int64_t wrapped(Type type, uint64_t bits)
{
    int unused = 64 - 8 * type.kind;

    return (int64_t)(bits << unused) >> unused;
}

static double _Complex complex_of(double real, double imaginary)
{
    double _Complex number;

    memcpy(&number, (double[]){real, imaginary}, sizeof number);
    return number;
}

/* ---- Results. Each setter takes the type from the node, and returns true. ---- */

static bool set_integer(Scope *scope, const Expr *expr, int64_t integer, Constant *value)
{
    if (wrapped(expr->type, integer) != integer && !scope->dialect->no_range_check)
        fail(scope, expr->span, "this value is too large for %s", type_name(scope, expr->type));
    *value = (Constant){expr->type, .integer = wrapped(expr->type, integer)};
    return true;
}

static bool set_number(Scope *scope, const Expr *expr, Wide number, Constant *value)
{
    long double real = creall(number),
                imaginary = expr->type.base == TYPE_REAL ? 0 : cimagl(number);

    *value = (Constant){expr->type, .number = expr->type.kind == 4
                                                  ? complex_of((float)real, (float)imaginary)
                                                  : complex_of((double)real, (double)imaginary)};
    if ((!isfinite(creal(value->number)) || !isfinite(cimag(value->number))) &&
        !scope->dialect->no_range_check)
        fail(scope, expr->span, "this constant expression has no finite value in %s",
             type_name(scope, expr->type));
    return true;
}

/* For an INTEGER node, the whole part of `real`. */
static bool set_real(Scope *scope, const Expr *expr, long double real, Constant *value)
{
    if (expr->type.base != TYPE_INTEGER)
        return set_number(scope, expr, real, value);
    if (!(fabsl(real) < 0x1p63L))
        fail(scope, expr->span, "this value is too large for %s", type_name(scope, expr->type));
    return set_integer(scope, expr, (int64_t)real, value);
}

static bool set_string(const char *bytes, int64_t length, Constant *value)
{
    *value = (Constant){.type.base = TYPE_CHARACTER, .bytes = bytes, .length = (int)length};
    return true;
}

static char *new_string(Scope *scope, Span span, int64_t length)
{
    if (length > LONGEST_STRING)
        fail(scope, span, "a constant may have at most %d characters", LONGEST_STRING);
    return memset(arena_alloc(scope->arena, length + 1), ' ', length);
}

/* ---- Operators ---- */

static bool convert(Scope *scope, const Expr *expr, const Constant *a, Constant *value)
{
    bool from_number = a->type.base == TYPE_REAL || a->type.base == TYPE_COMPLEX;

    if (expr->type.base == TYPE_LOGICAL)
        return set_integer(scope, expr, a->integer != 0, value);
    if (expr->type.base != TYPE_INTEGER)
        return set_number(scope, expr, from_number ? (Wide)a->number : (Wide)a->integer, value);
    return from_number ? set_real(scope, expr, creal(a->number), value)
                       : set_integer(scope, expr, a->integer, value);
}

static int compare_strings(const Constant *a, const Constant *b)
{
    for (int i = 0; i < MAX(a->length, b->length); i++) {
        unsigned char left = i < a->length ? a->bytes[i] : ' ';
        unsigned char right = i < b->length ? b->bytes[i] : ' ';

        if (left != right)
            return left - right;
    }
    return 0;
}

int compare_constants(const Constant *a, const Constant *b)
{
    if (a->type.base == TYPE_CHARACTER)
        return compare_strings(a, b);
    if (a->type.base == TYPE_INTEGER || a->type.base == TYPE_LOGICAL)
        return (a->integer > b->integer) - (a->integer < b->integer);
    return creal(a->number) < creal(b->number) ? -1 : a->number != b->number;
}

static bool integer_arithmetic(Scope *scope, const Expr *expr, int64_t a, int64_t b,
                               Constant *value)
{
    int64_t result;

    if (expr->op == OP_DIVIDE ? b == 0 : expr->op == OP_POWER && a == 0 && b < 0)
        fail(scope, expr->span, "division by zero");
    if (expr->op == OP_POWER && (a == 1 || a == -1))
        result = b % 2 ? a : 1;
    else if (expr->op == OP_POWER && (b < 0 || (a == 0 && b > 0)))
        result = 0;
    else if (!integer_operation(expr->op, a, b, &result))
        fail(scope, expr->span, "this value is too large for %s", type_name(scope, expr->type));
    return set_integer(scope, expr, result, value);
}

static Wide power(const Constant *a, const Constant *b)
{
    bool whole = b->type.base == TYPE_INTEGER;

    if (a->type.base == TYPE_REAL)
        return powl(creal(a->number), whole ? (long double)b->integer : creal(b->number));
    if (!whole)
        return cpowl(a->number, b->number);
    Wide result = 1, factor = a->number;

    for (int64_t rest = b->integer; rest != 0; rest /= 2, factor *= factor)
        if (rest % 2)
            result *= factor;
    return b->integer < 0 ? 1 / result : result;
}

static Wide floating_arithmetic(Operator op, const Constant *a, const Constant *b)
{
    double x = creal(a->number), y = creal(b->number);
    bool real = a->type.base == TYPE_REAL;

    switch (op) {
    case OP_ADD:
        return a->number + b->number;
    case OP_SUBTRACT:
        return a->number - b->number;
    case OP_MULTIPLY:
        return real ? x * y : (Wide)a->number * b->number;
    case OP_DIVIDE:
        return real ? x / y : (Wide)a->number / b->number;
    case OP_NEGATE:
        return -a->number;
    default:
        return power(a, b);
    }
}

static bool operate(Scope *scope, const Expr *expr, const Constant *a, const Constant *b,
                    Constant *value)
{
    Operator op = expr->op;
    int64_t truth = 0;

    if (operator_compares(op))
        return integer_operation(op, compare_constants(a, b), 0, &truth) &&
               set_integer(scope, expr, truth, value);
    if (op == OP_CONCATENATE) {
        char *joined = new_string(scope, expr->span, a->length + b->length);

        memcpy(mempcpy(joined, a->bytes, a->length), b->bytes, b->length);
        return set_string(joined, a->length + b->length, value);
    }
    if (expr->type.base == TYPE_LOGICAL) {
        truth = op == OP_NOT   ? !a->integer
                : op == OP_AND ? a->integer && b->integer
                : op == OP_OR  ? a->integer || b->integer
                               : (a->integer == b->integer) == (op == OP_EQV);
        return set_integer(scope, expr, truth, value);
    }
    if (expr->type.base != TYPE_INTEGER)
        return set_number(scope, expr, floating_arithmetic(op, a, b), value);
    if (op == OP_NEGATE)
        return integer_operation(OP_SUBTRACT, 0, a->integer, &truth) &&
               set_integer(scope, expr, truth, value);
    return integer_arithmetic(scope, expr, a->integer, b->integer, value);
}

/* ---- Intrinsics ---- */

static uint64_t shifted(Type type, int64_t integer, int64_t left)
{
    uint64_t bits = (uint64_t)integer & (2 * (uint64_t)largest_integer(type) + 1);

    return left <= -64 || left >= 64 ? 0 : left >= 0 ? bits << left : bits >> -left;
}

static bool bit_function(const Expr *expr, int64_t a, int64_t b, uint64_t *bits)
{
    uint64_t bit = shifted(expr->type, 1, b);

    switch (expr->intrinsic) {
    case INTRINSIC_IAND:
        return *bits = a & b, true;
    case INTRINSIC_IOR:
        return *bits = a | b, true;
    case INTRINSIC_IEOR:
        return *bits = a ^ b, true;
    case INTRINSIC_NOT:
        return *bits = ~a, true;
    case INTRINSIC_ISHFT:
    case INTRINSIC_SHIFTL:
        return *bits = shifted(expr->type, a, b), true;
    case INTRINSIC_SHIFTR:
        return *bits = shifted(expr->type, a, -CLAMP(b, 0, 64)), true;
    case INTRINSIC_SHIFTA:
        return *bits = a >> CLAMP(b, 0, 63), true;
    case INTRINSIC_IBSET:
        return *bits = a | bit, true;
    case INTRINSIC_IBCLR:
        return *bits = a & ~bit, true;
    default:
        return false;
    }
}

static bool string_function(Scope *scope, const Expr *expr, const Constant *a, const Constant *b,
                            Constant *value)
{
    int trimmed = a->length;

    while (trimmed > 0 && a->bytes[trimmed - 1] == ' ')
        trimmed--;
    switch (expr->intrinsic) {
    case INTRINSIC_LEN:
        return set_integer(scope, expr, a->length, value);
    case INTRINSIC_LEN_TRIM:
        return set_integer(scope, expr, trimmed, value);
    case INTRINSIC_TRIM:
        return set_string(a->bytes, trimmed, value);
    case INTRINSIC_ICHAR:
        return set_integer(scope, expr, a->length > 0 ? (unsigned char)a->bytes[0] : ' ', value);
    case INTRINSIC_INDEX: {
        const char *found = memmem(a->bytes, a->length, b->bytes, b->length);

        return expr->count == 2 &&
               set_integer(scope, expr, found ? found - a->bytes + 1 : 0, value);
    }
    case INTRINSIC_REPEAT: {
        int64_t length = a->length * CLAMP(b->integer, 0, INT32_MAX);
        char *repeated = new_string(scope, expr->span, length);

        for (int64_t at = 0; at < length; at += a->length)
            memcpy(repeated + at, a->bytes, a->length);
        return set_string(repeated, length, value);
    }
    default:
        return false;
    }
}

static bool elementary_function(Scope *scope, const Expr *expr, const Constant *a, Constant *value)
{
    static const struct {
        long double (*of_real)(long double);
        Wide (*of_complex)(Wide);
    } functions[] = {
        [INTRINSIC_AINT] = {truncl, NULL},     [INTRINSIC_ANINT] = {roundl, NULL},
        [INTRINSIC_NINT] = {roundl, NULL},     [INTRINSIC_FLOOR] = {floorl, NULL},
        [INTRINSIC_CEILING] = {ceill, NULL},   [INTRINSIC_CONJG] = {NULL, conjl},
        [INTRINSIC_SQRT] = {sqrtl, csqrtl},    [INTRINSIC_EXP] = {expl, cexpl},
        [INTRINSIC_LOG] = {logl, clogl},       [INTRINSIC_LOG10] = {log10l, NULL},
        [INTRINSIC_SIN] = {sinl, csinl},       [INTRINSIC_COS] = {cosl, ccosl},
        [INTRINSIC_TAN] = {tanl, ctanl},       [INTRINSIC_ASIN] = {asinl, casinl},
        [INTRINSIC_ACOS] = {acosl, cacosl},    [INTRINSIC_ATAN] = {atanl, catanl},
        [INTRINSIC_SINH] = {sinhl, csinhl},    [INTRINSIC_COSH] = {coshl, ccoshl},
        [INTRINSIC_TANH] = {tanhl, ctanhl},    [INTRINSIC_ASINH] = {asinhl, casinhl},
        [INTRINSIC_ACOSH] = {acoshl, cacoshl}, [INTRINSIC_ATANH] = {atanhl, catanhl},
        [INTRINSIC_ERF] = {erfl, NULL},        [INTRINSIC_ERFC] = {erfcl, NULL},
        [INTRINSIC_GAMMA] = {tgammal, NULL},
    };
    size_t row = expr->intrinsic;

    if (row >= G_N_ELEMENTS(functions))
        return false;
    if (a->type.base == TYPE_COMPLEX)
        return functions[row].of_complex &&
               set_number(scope, expr, functions[row].of_complex(a->number), value);
    /* The square root of a double is exactly rounded as it is. */
    if (row == INTRINSIC_SQRT)
        return set_real(scope, expr, sqrt(creal(a->number)), value);
    return functions[row].of_real &&
           set_real(scope, expr, functions[row].of_real(creal(a->number)), value);
}

/* A long double holds any INTEGER exactly, so these serve for both types. */
static bool numeric_function(Scope *scope, const Expr *expr, const Constant *a, const Constant *b,
                             Constant *value)
{
    bool whole = a->type.base == TYPE_INTEGER;
    long double x = whole ? (long double)a->integer : creal(a->number);
    long double y = whole ? (long double)b->integer : creal(b->number);

    switch (expr->intrinsic) {
    case INTRINSIC_ABS:
        return set_real(scope, expr, hypotl(x, cimag(a->number)), value);
    case INTRINSIC_AIMAG:
        return set_real(scope, expr, cimag(a->number), value);
    case INTRINSIC_SIGN:
        return set_real(scope, expr, copysignl(x, y), value);
    case INTRINSIC_DIM:
        return set_real(scope, expr, fdiml(x, y), value);
    case INTRINSIC_MOD:
    case INTRINSIC_MODULO:
        if (y == 0)
            fail(scope, expr->span, "division by zero");
        x = fmodl(x, y);
        if (expr->intrinsic == INTRINSIC_MODULO && x != 0 && (x < 0) != (y < 0))
            x += y;
        return set_real(scope, expr, x, value);
    case INTRINSIC_ATAN2:
        return set_real(scope, expr, atan2l(x, y), value);
    case INTRINSIC_HYPOT:
        return set_real(scope, expr, hypotl(x, y), value);
    case INTRINSIC_SCALE:
        return set_real(scope, expr, ldexpl(x, CLAMP(b->integer, -INT16_MAX, INT16_MAX)), value);
    default:
        return elementary_function(scope, expr, a, value);
    }
}

static bool call(Scope *scope, const Expr *expr, const Constant *operands, Constant *value)
{
    const Constant *a = &operands[0], *b = &operands[1];
    uint64_t bits;

    if (expr->intrinsic == INTRINSIC_MERGE) {
        *value = operands[2].integer ? *a : *b;
        return true;
    }
    if (expr->intrinsic == INTRINSIC_CHAR)
        return set_string(arena_strndup(scope->arena, &(char){(char)a->integer}, 1), 1, value);
    if (a->type.base == TYPE_CHARACTER)
        return string_function(scope, expr, a, b, value);
    if (bit_function(expr, a->integer, b->integer, &bits))
        return set_integer(scope, expr, wrapped(expr->type, bits), value);
    return numeric_function(scope, expr, a, b, value);
}

static bool extremum(Scope *scope, const Expr *expr, Constant *value)
{
    for (int i = 0; i < expr->count; i++) {
        Constant next;

        if (!evaluate_constant(scope, expr->operands[i], &next))
            return false;
        if (i == 0 || (compare_constants(&next, value) > 0) == (expr->intrinsic == INTRINSIC_MAX))
            *value = next;
    }
    return true;
}

/* ---- Expressions ---- */

static bool evaluate_operation(Scope *scope, const Expr *expr, Constant *value)
{
    Constant operands[3] = {0}, *a = &operands[0], *b = &operands[1];

    if (expr->count == 0 || expr->count > (int)G_N_ELEMENTS(operands))
        return false;
    for (int i = 0; i < expr->count; i++)
        if (!evaluate_constant(scope, expr->operands[i], &operands[i]))
            return false;
    switch (expr->kind) {
    case EXPR_COMPLEX:
        return set_number(scope, expr, complex_of(creal(a->number), creal(b->number)), value);
    case EXPR_SUBSTRING:
        if (operands[2].integer < b->integer)
            return set_string("", 0, value);
        if (b->integer < 1 || operands[2].integer > a->length)
            fail(scope, expr->span, "this substring lies outside its string");
        return set_string(a->bytes + b->integer - 1, operands[2].integer - b->integer + 1, value);
    case EXPR_CONVERT:
        return convert(scope, expr, a, value);
    case EXPR_INTRINSIC:
        return call(scope, expr, operands, value);
    default:
        return operate(scope, expr, a, b, value);
    }
}

bool evaluate_constant(Scope *scope, const Expr *expr, Constant *value)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_LOGICAL:
        *value = (Constant){expr->type,
                            .integer = expr->kind == EXPR_LOGICAL ? expr->logical : expr->integer};
        return true;
    case EXPR_REAL:
        *value = (Constant){expr->type, .number = expr->real};
        return true;
    case EXPR_STRING:
        return set_string(expr->string.bytes, expr->string.length, value);
    case EXPR_NAME:
        if (expr->symbol->kind != SYMBOL_CONSTANT)
            return false;
        if (!expr->symbol->value && scope_has_errors(scope))
            abandon(scope);
        return expr->symbol->value && evaluate_constant(scope, expr->symbol->value, value);
    case EXPR_PARENS:
        return evaluate_constant(scope, expr->operands[0], value);
    case EXPR_INTRINSIC:
        if (expr->intrinsic == INTRINSIC_MAX || expr->intrinsic == INTRINSIC_MIN)
            return extremum(scope, expr, value);
        if (expr->intrinsic == INTRINSIC_LEN && type_size(expr->operands[0]->type) >= 0)
            return set_integer(scope, expr, type_size(expr->operands[0]->type), value);
        return intrinsic_is_pure(expr->intrinsic) && evaluate_operation(scope, expr, value);
    case EXPR_COMPLEX:
    case EXPR_SUBSTRING:
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_CONVERT:
        return evaluate_operation(scope, expr, value);
    case EXPR_ELEMENT:
    case EXPR_CALL:
    case EXPR_LABEL:
    case EXPR_IMPLIED_DO:
        break;
    }
    return false;
}

Expr *constant_expr(Scope *scope, const Constant *value, Span span)
{
    Arena *arena = scope->arena;
    Type part = {TYPE_REAL, value->type.kind, NULL};
    Expr *expr = expr_new(arena, EXPR_INTEGER, value->type, 0, NULL);

    switch (value->type.base) {
    case TYPE_NONE:
    case TYPE_INTEGER:
        expr->integer = value->integer;
        break;
    case TYPE_REAL:
        expr->kind = EXPR_REAL;
        expr->real = creal(value->number);
        break;
    case TYPE_COMPLEX:
        expr = expr_new(arena, EXPR_COMPLEX, value->type, 2,
                        (const Expr *[]){expr_real(arena, part, creal(value->number)),
                                         expr_real(arena, part, cimag(value->number))});
        break;
    case TYPE_LOGICAL:
        expr->kind = EXPR_LOGICAL;
        expr->logical = value->integer != 0;
        break;
    case TYPE_CHARACTER:
        expr->kind = EXPR_STRING;
        expr->type = character_type(scope, value->length);
        expr->string.bytes = value->bytes;
        expr->string.length = value->length;
        break;
    }
    expr->span = span;
    return expr;
}

const Expr *fold(Scope *scope, const Expr *expr)
{
    Constant value;

    return evaluate_constant(scope, expr, &value) ? constant_expr(scope, &value, expr->span) : NULL;
}

Constant constant_from_bytes(Type type, const unsigned char *bytes)
{
    union {
        uint64_t bits;
        float floats[2];
        double doubles[2];
    } stored = {.doubles = {0, 0}};

    memcpy(&stored, bytes, type_size(type));
    if (type.base == TYPE_INTEGER || type.base == TYPE_LOGICAL)
        return (Constant){type, .integer = wrapped(type, stored.bits)};
    return (Constant){type, .number = type.kind == 4
                                          ? complex_of(stored.floats[0], stored.floats[1])
                                          : complex_of(stored.doubles[0], stored.doubles[1])};
}

const Expr *padded_string(Scope *scope, const Expr *string, int64_t length)
{
    char *bytes = new_string(scope, string->span, MAX(length, 0));
    Constant value;

    set_string(bytes, MAX(length, 0), &value);
    memcpy(bytes, string->string.bytes, MIN(value.length, string->string.length));
    return constant_expr(scope, &value, string->span);
}

int64_t constant_integer(Scope *scope, const Syntax *syntax, const char *what)
{
    Constant value;

    if (!evaluate_constant(scope, resolve_typed(scope, syntax, TYPE_INTEGER, what), &value))
        fail(scope, syntax->span, "%s must be constant", what);
    return value.integer;
}

const Expr *constant_as(Scope *scope, const Syntax *syntax, Type type, const char *what)
{
    const Expr *value = fold(scope, resolve_as(scope, syntax, type));

    if (!value)
        fail(scope, syntax->span, "%s must be constant", what);
    return value;
}
