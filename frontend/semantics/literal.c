/* The values of literal constants, rounded as gfortran rounds them. */
#include "frontend/semantics/literal.h"

#include "frontend/build.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/types.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* `type`, or the kind of it that follows an underscore. */
static Type suffixed_type(Scope *scope, const Syntax *syntax, Type type)
{
    const char *suffix = strchr(syntax->text, '_');

    if (!suffix)
        return type;
    Syntax kind = {g_ascii_isdigit(suffix[1]) ? SYNTAX_INTEGER : SYNTAX_NAME, .span = syntax->span,
                   .text = suffix + 1};

    return type_of_kind(scope, type.base, constant_integer(scope, &kind, "a kind"), syntax->span);
}

static const Expr *integer_literal(Scope *scope, const Syntax *syntax)
{
    Constant value = {.type = suffixed_type(scope, syntax, scope->integer)};
    bool overflow = false;

    for (const char *digit = syntax->text; g_ascii_isdigit(*digit); digit++)
        overflow |= __builtin_mul_overflow(value.integer, 10, &value.integer) ||
                    __builtin_add_overflow(value.integer, *digit - '0', &value.integer);
    if (overflow || (value.integer > type_largest(value.type) && !scope->dialect->no_range_check))
        fail(scope, syntax->span,
             "this number is too large for %s; a kind can follow it, as in 1_8",
             type_name(scope, value.type));
    value.integer = wrapped(value.type, value.integer);
    return constant_expr(scope, &value, syntax->span);
}

/* The C library reads the digits without their point, whose spelling depends on the locale. */
static const Expr *real_literal(Scope *scope, const Syntax *syntax)
{
    const char *text = syntax->text, *end = text + strspn(text, "0123456789.");
    long exponent = *end && *end != '_' ? strtol(end + 1, NULL, 10) : 0;
    enum { EXPONENT_ROOM = 24 };
    char *digits = arena_alloc(scope->scratch, end - text + EXPONENT_ROOM), *next = digits;
    Constant value = {.type = *end == 'D'   ? double_type(scope, TYPE_REAL, syntax->span)
                              : *end == 'Q' ? type_of_kind(scope, TYPE_REAL, 16, syntax->span)
                                            : suffixed_type(scope, syntax, scope->real)};

    if (*end == 'D' && strchr(end, '_'))
        fail(scope, syntax->span, "a constant cannot have both a D exponent and a kind");
    exponent = CLAMP(exponent, -INT32_MAX, INT32_MAX);
    for (const char *c = text; c < end; c++) {
        if (*c == '.')
            exponent -= end - c - 1;
        else
            *next++ = *c;
    }
    g_snprintf(next, EXPONENT_ROOM, "e%ld", exponent);
    double real = value.type.kind == 4 ? strtof(digits, NULL) : strtod(digits, NULL);

    if (isinf(real) && !scope->dialect->no_range_check)
        fail(scope, syntax->span, "this number is too large for %s", type_name(scope, value.type));
    value.number = real;
    return constant_expr(scope, &value, syntax->span);
}

static uint64_t boz_bits(Scope *scope, const Syntax *syntax)
{
    guint64 bits;

    if (!g_ascii_string_to_unsigned(syntax->text, syntax->radix, 0, UINT64_MAX, &bits, NULL))
        fail(scope, syntax->span, "this is not a number of at most 64 bits in base %d",
             syntax->radix);
    return bits;
}

bool is_typeless(const Syntax *syntax)
{
    return syntax->kind == SYNTAX_BOZ || syntax->kind == SYNTAX_HOLLERITH;
}

const Expr *literal_bits_as(Scope *scope, const Syntax *syntax, Type type)
{
    unsigned char bytes[2 * sizeof(double)] = {0};

    if (syntax->kind == SYNTAX_BOZ) {
        uint64_t bits = GUINT64_TO_LE(boz_bits(scope, syntax));

        if (type.base != TYPE_INTEGER && type.base != TYPE_REAL)
            fail(scope, syntax->span, "a BOZ constant cannot be %s", type_name(scope, type));
        memcpy(bytes, &bits, sizeof bits);
    } else {
        memset(bytes, ' ', sizeof bytes);
        memcpy(bytes, syntax->text, MIN((size_t)syntax->length, sizeof bytes));
    }
    Constant value = constant_from_bytes(type, bytes);

    if (type.base == TYPE_LOGICAL && value.integer != 0 && value.integer != 1)
        refuse(scope, syntax->span, "characters in LOGICAL variables");
    return constant_expr(scope, &value, syntax->span);
}

const Expr *resolve_literal(Scope *scope, const Syntax *syntax)
{
    if (syntax->kind == SYNTAX_STRING && syntax->first)
        type_of_kind(scope, TYPE_CHARACTER, constant_integer(scope, syntax->first, "a kind"),
                     syntax->span);
    if (syntax->kind == SYNTAX_INTEGER)
        return integer_literal(scope, syntax);
    if (syntax->kind == SYNTAX_REAL)
        return real_literal(scope, syntax);
    if (syntax->kind == SYNTAX_BOZ)
        return literal_bits_as(scope, syntax,
                               boz_bits(scope, syntax) > UINT32_MAX ? LONG_TYPE : scope->integer);
    if (syntax->kind == SYNTAX_LOGICAL) {
        Constant truth = {suffixed_type(scope, syntax, scope->logical),
                          .integer = syntax->text[1] == 'T'};

        return constant_expr(scope, &truth, syntax->span);
    }
    Constant text = {.type.base = TYPE_CHARACTER, .bytes = syntax->text, .length = syntax->length};
    Expr *string = constant_expr(scope, &text, syntax->span);

    string->string.hollerith = syntax->kind == SYNTAX_HOLLERITH;
    return string;
}

int label_number(Scope *scope, const Syntax *syntax)
{
    guint64 label;

    if (syntax->kind != SYNTAX_INTEGER ||
        !g_ascii_string_to_unsigned(syntax->text, 10, 1, LARGEST_LABEL, &label, NULL))
        fail(scope, syntax->span, "expected a label, from 1 to %d", LARGEST_LABEL);
    return (int)label;
}
