/* The intrinsics that may stand in a constant expression. Functions of REALs are worked out in
 * long double, which after rounding nearly always gives the exactly rounded value of gfortran. */
#include "frontend/semantics/fold_intrinsic.h"

#include "frontend/build.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <string.h>

static uint64_t shifted(Type type, int64_t integer, int64_t left)
{
    uint64_t bits = (uint64_t)integer & (2 * (uint64_t)type_largest(type) + 1);

    return left <= -64 || left >= 64 ? 0 : left >= 0 ? bits << left : bits >> -left;
}

static uint64_t low_bits(int64_t count)
{
    return ~shifted(LONG_TYPE, -1, MAX(count, 0));
}

static uint64_t rotated(int64_t a, int64_t left, int64_t size)
{
    int64_t field = (int64_t)(a & low_bits(size));

    left = left < 0 ? left + size : left;
    return (a & ~low_bits(size)) |
           ((shifted(LONG_TYPE, field, left) | shifted(LONG_TYPE, field, left - size)) &
            low_bits(size));
}

static bool bit_function(const Expr *expr, const Constant *operands, uint64_t *bits)
{
    int64_t a = operands[0].integer, b = operands[1].integer, c = operands[2].integer;
    uint64_t bit = shifted(LONG_TYPE, 1, b);
    int width = 8 * operands[0].type.kind;

    switch (expr->intrinsic) {
    case INTRINSIC_IAND:
        *bits = a & b;
        return true;
    case INTRINSIC_IOR:
        *bits = a | b;
        return true;
    case INTRINSIC_IEOR:
        *bits = a ^ b;
        return true;
    case INTRINSIC_NOT:
        *bits = ~a;
        return true;
    case INTRINSIC_ISHFT:
    case INTRINSIC_SHIFTL:
        *bits = shifted(expr->type, a, b);
        return true;
    case INTRINSIC_SHIFTR:
        *bits = shifted(expr->type, a, -CLAMP(b, 0, 64));
        return true;
    case INTRINSIC_SHIFTA:
        *bits = a >> CLAMP(b, 0, 63);
        return true;
    case INTRINSIC_LEADZ:
        *bits = 8 * expr->operands[0]->type.kind -
                (a == 0 ? 0 : g_bit_storage(shifted(expr->operands[0]->type, a, 0)));
        return true;
    case INTRINSIC_IBSET:
        *bits = a | bit;
        return true;
    case INTRINSIC_IBCLR:
        *bits = a & ~bit;
        return true;
    case INTRINSIC_BTEST:
        *bits = (a & bit) != 0;
        return true;
    case INTRINSIC_IBITS:
        *bits = (a >> CLAMP(b, 0, 63)) & low_bits(c);
        return true;
    case INTRINSIC_ISHFTC:
        *bits = rotated(a, CLAMP(b, -64, 64), CLAMP(c, 0, 64));
        return true;
    case INTRINSIC_POPCNT:
        *bits = __builtin_popcountl(a & low_bits(width));
        return true;
    case INTRINSIC_TRAILZ:
        *bits = a == 0 ? width : __builtin_ctzl(a);
        return true;
    default:
        return false;
    }
}

/* INDEX, SCAN or VERIFY. */
static int search(Intrinsic which, const Constant *string, const Constant *other, bool back)
{
    int found = 0, width = which == INTRINSIC_INDEX ? other->length : 1;

    for (int at = 0; at + width <= string->length && (back || !found); at++)
        if (which == INTRINSIC_INDEX ? memcmp(string->bytes + at, other->bytes, width) == 0
                                     : !memchr(other->bytes, string->bytes[at], other->length) ==
                                           (which == INTRINSIC_VERIFY))
            found = at + 1;
    return found;
}

/* The string without its first `start` characters, or after `place` blanks, and as long. */
static bool adjusted(Scope *scope, const Expr *expr, const Constant *string, int start, int place,
                     Constant *value)
{
    char *bytes = blank_string(scope, expr->span, string->length);

    memcpy(bytes + place, string->bytes + start, string->length - start - place);
    return constant_set_string(bytes, string->length, value);
}

static bool string_function(Scope *scope, const Expr *expr, const Constant *operands,
                            Constant *value)
{
    const Constant *a = &operands[0], *b = &operands[1];
    int trimmed = a->length, leading = 0;

    while (leading < a->length && a->bytes[leading] == ' ')
        leading++;
    while (trimmed > 0 && a->bytes[trimmed - 1] == ' ')
        trimmed--;
    switch (expr->intrinsic) {
    case INTRINSIC_LEN:
        return constant_set_integer(scope, expr, a->length, value);
    case INTRINSIC_LEN_TRIM:
        return constant_set_integer(scope, expr, trimmed, value);
    case INTRINSIC_TRIM:
        return constant_set_string(a->bytes, trimmed, value);
    case INTRINSIC_ICHAR:
        return constant_set_integer(scope, expr, a->length > 0 ? (unsigned char)a->bytes[0] : ' ',
                                    value);
    case INTRINSIC_INDEX:
    case INTRINSIC_SCAN:
    case INTRINSIC_VERIFY:
        return constant_set_integer(scope, expr, search(expr->intrinsic, a, b, operands[2].integer),
                                    value);
    case INTRINSIC_ADJUSTL:
        return adjusted(scope, expr, a, leading, 0, value);
    case INTRINSIC_ADJUSTR:
        return adjusted(scope, expr, a, 0, a->length - trimmed, value);
    case INTRINSIC_REPEAT: {
        int64_t length = a->length * CLAMP(b->integer, 0, INT32_MAX);
        char *repeated = blank_string(scope, expr->span, length);

        for (int64_t at = 0; at < length; at += a->length)
            memcpy(repeated + at, a->bytes, a->length);
        return constant_set_string(repeated, length, value);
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
        [INTRINSIC_GAMMA] = {tgammal, NULL},   [INTRINSIC_LOG_GAMMA] = {lgammal, NULL},
    };
    size_t row = expr->intrinsic;

    if (row >= G_N_ELEMENTS(functions))
        return false;
    if (a->type.base == TYPE_COMPLEX)
        return functions[row].of_complex &&
               constant_set_number(scope, expr, functions[row].of_complex(a->number), value);
    /* The square root of a double is exactly rounded as it is. */
    if (row == INTRINSIC_SQRT)
        return constant_set_real(scope, expr, sqrt(creal(a->number)), value);
    return functions[row].of_real &&
           constant_set_real(scope, expr, functions[row].of_real(creal(a->number)), value);
}

/* The parts of a REAL, in the model whose fractions run from 0.5 up to 1. */
static bool model_function(Scope *scope, const Expr *expr, const Constant *a, const Constant *b,
                           Constant *value)
{
    bool single = a->type.kind == 4;
    double x = creal(a->number), toward = copysign(INFINITY, creal(b->number));
    int exponent;
    double fraction = frexp(x, &exponent);
    double spacing = ldexp(1, exponent - (single ? FLT_MANT_DIG : DBL_MANT_DIG));

    switch (expr->intrinsic) {
    case INTRINSIC_EXPONENT:
        return isfinite(x) && constant_set_integer(scope, expr, exponent, value);
    case INTRINSIC_FRACTION:
        return isfinite(x) && constant_set_real(scope, expr, fraction, value);
    case INTRINSIC_SPACING:
        return isfinite(x) &&
               constant_set_real(scope, expr,
                                 fmax(x == 0 ? 0 : spacing, single ? FLT_MIN : DBL_MIN), value);
    case INTRINSIC_NEAREST:
        *value = (Constant){expr->type, .number = single ? nextafterf((float)x, (float)toward)
                                                         : nextafter(x, toward)};
        return true;
    default:
        return elementary_function(scope, expr, a, value);
    }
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
        return constant_set_real(scope, expr, hypotl(x, cimag(a->number)), value);
    case INTRINSIC_ISNAN:
        return constant_set_integer(scope, expr, isnan(x) != 0, value);
    case INTRINSIC_AIMAG:
        return constant_set_real(scope, expr, cimag(a->number), value);
    case INTRINSIC_SIGN:
        return constant_set_real(scope, expr, copysignl(x, y), value);
    case INTRINSIC_DIM:
        return constant_set_real(scope, expr, fdiml(x, y), value);
    case INTRINSIC_MOD:
    case INTRINSIC_MODULO:
        if (y == 0)
            fail(scope, expr->span, "division by zero");
        x = fmodl(x, y);
        if (expr->intrinsic == INTRINSIC_MODULO && x != 0 && (x < 0) != (y < 0))
            x += y;
        return constant_set_real(scope, expr, x, value);
    case INTRINSIC_ATAN2:
        return constant_set_real(scope, expr, atan2l(x, y), value);
    case INTRINSIC_HYPOT:
        return constant_set_real(scope, expr, hypotl(x, y), value);
    case INTRINSIC_SCALE:
        return constant_set_real(scope, expr, ldexpl(x, CLAMP(b->integer, -INT16_MAX, INT16_MAX)),
                                 value);
    default:
        return model_function(scope, expr, a, b, value);
    }
}

bool fold_intrinsic(Scope *scope, const Expr *expr, const Constant *operands, Constant *value)
{
    const Constant *a = &operands[0], *b = &operands[1];
    uint64_t bits;

    if (expr->intrinsic == INTRINSIC_MERGE) {
        *value = operands[2].integer ? *a : *b;
        return true;
    }
    if (expr->intrinsic == INTRINSIC_TRANSFER) {
        unsigned char bytes[sizeof(double _Complex)];

        constant_to_bytes(a, bytes);
        *value = constant_from_bytes(expr->type, bytes);
        return true;
    }
    if (expr->intrinsic == INTRINSIC_CHAR)
        return constant_set_string(arena_strndup(scope->arena, &(char){(char)a->integer}, 1), 1,
                                   value);
    if (a->type.base == TYPE_CHARACTER)
        return string_function(scope, expr, operands, value);
    if (bit_function(expr, operands, &bits))
        return constant_set_integer(scope, expr, wrapped(expr->type, bits), value);
    return numeric_function(scope, expr, a, b, value);
}
