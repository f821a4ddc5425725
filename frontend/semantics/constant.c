/* Values known at translation time: their ranges, their order, and their literals. */
#include "frontend/semantics/constant.h"

#include "frontend/semantics/types.h"

#include <complex.h>
#include <math.h>
#include <string.h>

int64_t wrapped(Type type, uint64_t bits)
{
    int unused = 64 - 8 * type.kind;

    return (int64_t)(bits << unused) >> unused;
}

double _Complex complex_of(double real, double imaginary)
{
    double _Complex number;

    memcpy(&number, (double[]){real, imaginary}, sizeof number);
    return number;
}

bool constant_set_integer(Scope *scope, const Expr *expr, int64_t integer, Constant *value)
{
    if (wrapped(expr->type, integer) != integer && !scope->dialect->no_range_check)
        fail(scope, expr->span, "this value is too large for %s", type_name(scope, expr->type));
    *value = (Constant){expr->type, .integer = wrapped(expr->type, integer)};
    return true;
}

bool constant_set_number(Scope *scope, const Expr *expr, Wide number, Constant *value)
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

bool constant_set_real(Scope *scope, const Expr *expr, long double real, Constant *value)
{
    if (expr->type.base != TYPE_INTEGER)
        return constant_set_number(scope, expr, real, value);
    if (!(fabsl(real) < 0x1p63L))
        fail(scope, expr->span, "this value is too large for %s", type_name(scope, expr->type));
    return constant_set_integer(scope, expr, (int64_t)real, value);
}

bool constant_set_string(const char *bytes, int64_t length, Constant *value)
{
    *value = (Constant){.type.base = TYPE_CHARACTER, .bytes = bytes, .length = (int)length};
    return true;
}

void limit_string(Scope *scope, Span span, int64_t length)
{
    enum { LONGEST_STRING = 1 << 24 };

    if (length > LONGEST_STRING)
        fail(scope, span, "a constant may have at most %d characters", LONGEST_STRING);
}

char *blank_string(Scope *scope, Span span, int64_t length)
{
    limit_string(scope, span, length);
    return memset(arena_alloc(scope->arena, length + 1), ' ', length);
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

Expr *constant_expr(Scope *scope, const Constant *value, Span span)
{
    Arena *arena = scope->arena;
    Type part = {.base = TYPE_REAL, .kind = value->type.kind};
    Expr *expr = expr_new(arena, EXPR_INTEGER, value->type, 0, NULL);

    switch (value->type.base) {
    case TYPE_DERIVED:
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

Constant constant_from_bytes(Type type, const unsigned char *bytes)
{
    union {
        uint64_t bits;
        float floats[2];
        double doubles[2];
    } stored = {.doubles = {0, 0}};

    if (type.base == TYPE_CHARACTER)
        return (Constant){type, .bytes = (const char *)bytes, .length = (int)type_size(type)};
    memcpy(&stored, bytes, type_size(type));
    if (type.base == TYPE_INTEGER || type.base == TYPE_LOGICAL)
        return (Constant){type, .integer = wrapped(type, stored.bits)};
    return (Constant){type, .number = type.kind == 4
                                          ? complex_of(stored.floats[0], stored.floats[1])
                                          : complex_of(stored.doubles[0], stored.doubles[1])};
}

void constant_to_bytes(const Constant *value, unsigned char *bytes)
{
    Type type = value->type;
    float floats[] = {(float)creal(value->number), (float)cimag(value->number)};

    if (type.base == TYPE_CHARACTER)
        memcpy(bytes, value->bytes, value->length);
    else if (type.base == TYPE_INTEGER || type.base == TYPE_LOGICAL)
        memcpy(bytes, &value->integer, type.kind);
    else
        memcpy(bytes, type.kind == 4 ? (const void *)floats : &value->number, type_size(type));
}

const Expr *padded_string(Scope *scope, const Expr *string, int64_t length)
{
    char *bytes = blank_string(scope, string->span, MAX(length, 0));
    Constant value;

    constant_set_string(bytes, MAX(length, 0), &value);
    memcpy(bytes, string->string.bytes, MIN(value.length, string->string.length));
    return constant_expr(scope, &value, string->span);
}
