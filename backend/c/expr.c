/* Numeric and LOGICAL expressions in C, with the source's parentheses and no more than the
 * compilers' warnings ask for. */
#include "backend/c/expr.h"

#include "analysis/access.h"
#include "backend/c/call.h"
#include "backend/c/initial.h"
#include "backend/c/intrinsic.h"
#include "backend/c/lifetime.h"
#include "backend/c/literal.h"
#include "backend/c/object.h"
#include "backend/c/path.h"
#include "backend/c/reference.h"
#include "backend/c/text.h"
#include "backend/c/usage.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

enum { LEAST_MULTIPLIER = 1 << 8 };

static const struct {
    const char *text;
    Precedence precedence;
} operators[] = {
    [OP_ADD] = {" + ", BINDS_SUM},          [OP_SUBTRACT] = {" - ", BINDS_SUM},
    [OP_MULTIPLY] = {" * ", BINDS_PRODUCT}, [OP_DIVIDE] = {" / ", BINDS_PRODUCT},
    [OP_LT] = {" < ", BINDS_COMPARISON},    [OP_LE] = {" <= ", BINDS_COMPARISON},
    [OP_EQ] = {" == ", BINDS_COMPARISON},   [OP_NE] = {" != ", BINDS_COMPARISON},
    [OP_GE] = {" >= ", BINDS_COMPARISON},   [OP_GT] = {" > ", BINDS_COMPARISON},
    [OP_AND] = {" && ", BINDS_AND},         [OP_OR] = {" || ", BINDS_OR},
    [OP_EQV] = {" == ", BINDS_COMPARISON},  [OP_NEQV] = {" != ", BINDS_COMPARISON},
};

const char *c_operator(Operator op)
{
    return operators[op].text;
}

Code c_primary(const char *text)
{
    return (Code){text, text[0] == '-' || text[0] == '*' ? BINDS_UNARY : BINDS_PRIMARY};
}

const char *c_within(CWriter *writer, Code code, Precedence least)
{
    return code.precedence >= least ? code.text : c_concat(writer, "(", code.text, ")");
}

Code c_cast(CWriter *writer, Type type, Code code)
{
    return (Code){c_concat(writer, "(", c_type(type), ")", c_within(writer, code, BINDS_UNARY)),
                  BINDS_UNARY};
}

const char *c_generic(CWriter *writer, const char *function, Type type)
{
    if (type.base == TYPE_INTEGER)
        return c_concat(writer, function, type.kind == 8 ? "_long" : "_int");
    return c_concat(writer, function, type.kind == 8 ? "_double" : "_float");
}

const char *c_math(CWriter *writer, const char *function, Type type)
{
    return c_concat(writer, type.base == TYPE_COMPLEX ? "c" : "", function,
                    type.kind == 4 ? "f" : "");
}

const Expr *c_in_order(CWriter *writer, const Expr *expr)
{
    int effects = 0;

    for (int i = 0; i < expr->count && expr->count > 1; i++)
        effects += !expr_is_pure(expr->operands[i]);
    if (effects < 2)
        return expr;

    Expr *ordered = arena_copy(writer->arena, expr, sizeof *expr);

    ordered->operands = NEW_ARRAY(writer->arena, const Expr *, expr->count);
    for (int i = 0; i < expr->count; i++)
        ordered->operands[i] = c_without_effects(writer, expr->operands[i]);
    return ordered;
}

Code c_apply(CWriter *writer, const char *function, const Expr *expr)
{
    const char *arguments = "";

    expr = c_in_order(writer, expr);
    for (int i = 0; i < expr->count; i++)
        arguments =
            c_concat(writer, arguments, i > 0 ? ", " : "", c_expr(writer, expr->operands[i]));
    return c_primary(c_concat(writer, function, "(", arguments, ")"));
}

static Code conversion(CWriter *writer, Type to, const Expr *value)
{
    Type from = value->type;

    value = expr_bare(value);
    if (value->kind == EXPR_INTEGER && to.base == TYPE_REAL)
        return c_primary(
            c_real(writer, to.kind == 4 ? (float)value->integer : (double)value->integer, to.kind));

    Code code = c_code(writer, value);

    if (from.base == TYPE_COMPLEX && to.base != TYPE_COMPLEX) {
        code = c_primary(c_concat(writer, c_math(writer, "real", from), "(", code.text, ")"));
        from.base = TYPE_REAL;
    }
    if (to.base == TYPE_LOGICAL && from.base != TYPE_LOGICAL)
        return (Code){c_concat(writer, c_within(writer, code, BINDS_SUM), " != 0"),
                      BINDS_COMPARISON};
    return type_equal(from, to) ? code : c_cast(writer, to, code);
}

static Code power(CWriter *writer, const Expr *expr)
{
    const Expr *base = expr->operands[0], *exponent = expr->operands[1];
    Type type = expr->type;
    bool complex = type.base == TYPE_COMPLEX;
    int64_t value = 0;

    if (exponent->type.base != TYPE_INTEGER)
        return c_apply(writer, c_math(writer, "pow", type), expr);
    if (type.base == TYPE_INTEGER && expr_integer_value(expr, &value))
        return c_primary(c_integer(writer, value, type.kind));
    if (expr_is_integer(exponent, 1))
        return c_code(writer, base);
    if (expr_is_integer(exponent, 2) && base->kind == EXPR_NAME)
        return c_code(writer, expr_binary(writer->arena, OP_MULTIPLY, base, base));
    if (expr_is_integer(exponent, 2))
        return c_primary(c_concat(writer,
                                  c_generic(writer, complex ? "complex_square" : "square", type),
                                  "(", c_expr(writer, base), ")"));
    if (complex && expr_is_integer(exponent, -1))
        return c_primary(
            c_concat(writer, c_generic(writer, "divide", type), "(1, ", c_expr(writer, base), ")"));
    if (type.base == TYPE_INTEGER)
        return c_cast(writer, type, c_apply(writer, "integer_power", expr));

    const char *function = complex                    ? "complex_power"
                           : exponent->type.kind == 8 ? "long_power"
                                                      : "power";

    return c_apply(writer, c_generic(writer, function, type), expr);
}

/* Random number generators count on their products wrapping around, which C's signed ones need not.
 * They are known by a large odd constant times a variable. Other arithmetic stays signed, for the
 * compiler to reason about. */
static bool scrambles(const CWriter *writer, const Expr *factor, const Expr *variable)
{
    const Usage *usage = writer->function->usage;
    int64_t value = 0;

    if (factor->kind == EXPR_NAME && factor->symbol->initial)
        factor = g_array_index(factor->symbol->initial, Initializer, 0).value;
    return expr_integer_value(factor, &value) && value % 2 != 0 && ABS(value) >= LEAST_MULTIPLIER &&
           c_is_designator(variable) && !use_of(usage, variable->symbol)->counts;
}

static bool may_wrap(const CWriter *writer, const Expr *expr)
{
    expr = expr_bare(expr);
    if (expr->kind != EXPR_BINARY || expr->op > OP_MULTIPLY || expr->type.base != TYPE_INTEGER)
        return false;

    const Expr *left = expr->operands[0], *right = expr->operands[1];

    return (expr->op == OP_MULTIPLY &&
            (scrambles(writer, left, right) || scrambles(writer, right, left))) ||
           may_wrap(writer, left) || may_wrap(writer, right);
}

/* C divides complex numbers in another way, and in a product looks for lost infinities: the file
 * tells gcc not to, but clang cannot be told. */
bool c_has_operator(const CWriter *writer, const Expr *binary)
{
    if (binary->type.base == TYPE_COMPLEX && binary->op == OP_MULTIPLY)
        return !writer->plan_options->strict_fp;
    return binary->op != OP_POWER && !may_wrap(writer, binary) &&
           (binary->type.base != TYPE_COMPLEX || binary->op != OP_DIVIDE);
}

bool c_must_round(const CWriter *writer, const Expr *binary, int index)
{
    const Expr *term = binary->operands[index];
    bool apart = false;

    if (binary->type.base != TYPE_REAL || binary->op > OP_SUBTRACT)
        return false;
    /* gcc would look through the parentheses, drop the zero, and get the sign of a zero wrong. */
    if (term->kind == EXPR_PARENS && expr_is_zero(binary->operands[1 - index]))
        return true;
    if (!writer->plan_options->contract || writer->function->helper)
        return false;
    for (; term->kind == EXPR_PARENS || term->kind == EXPR_UNARY; term = term->operands[0])
        apart |= term->kind == EXPR_PARENS;
    return apart && term->kind == EXPR_BINARY && (term->op == OP_MULTIPLY || term->op == OP_POWER);
}

static const char *side(CWriter *writer, const Expr *binary, int index)
{
    if (c_must_round(writer, binary, index))
        return c_concat(writer, c_generic(writer, "rounded", binary->type), "(",
                        c_expr(writer, binary->operands[index]), ")");

    Precedence own = operators[binary->op].precedence;
    Code code = c_code(writer, binary->operands[index]);

    if (own == BINDS_OR && code.precedence == BINDS_AND)
        return c_within(writer, code, BINDS_PRIMARY);
    if (own == BINDS_COMPARISON)
        return c_within(writer, code, code.text[0] == '!' ? BINDS_PRIMARY : BINDS_SUM);
    return c_within(writer, code, index == 0 || own < BINDS_COMPARISON ? own : own + 1);
}

/* An expression that may wrap, as an unsigned one. */
static Code wrapping(CWriter *writer, const Expr *expr)
{
    expr = expr_bare(expr);

    Precedence own = operators[expr->op].precedence;
    bool wraps[] = {may_wrap(writer, expr->operands[0]), may_wrap(writer, expr->operands[1])};
    Code left = (wraps[0] ? wrapping : c_code)(writer, expr->operands[0]);
    Code right = (wraps[1] ? wrapping : c_code)(writer, expr->operands[1]);

    if (!wraps[0] && !wraps[1])
        left.text = c_concat(writer, expr->type.kind == 8 ? "(uint64_t)" : "(unsigned)",
                             c_within(writer, left, BINDS_UNARY));
    return (Code){c_concat(writer, c_within(writer, left, own), operators[expr->op].text,
                           c_within(writer, right, own + 1)),
                  own};
}

static Code binary_operation(CWriter *writer, const Expr *expr)
{
    Operator op = expr->op;
    const Expr *taken = expr_taken_from_zero(expr);

    if (op == OP_POWER)
        return power(writer, expr);
    if (taken)
        return c_code(writer, expr_unary(writer->arena, OP_NEGATE, taken));
    if (writer->function->subscripts == 0 && may_wrap(writer, expr))
        return c_cast(writer, expr->type, wrapping(writer, expr));
    if (expr->operands[0]->type.base == TYPE_CHARACTER)
        return c_compare_texts(writer, expr);
    if (operator_compares(op) && expr_equal(expr->operands[0], expr->operands[1]) &&
        expr->operands[0]->type.base == TYPE_INTEGER)
        c_allow(writer, "tautological-compare");
    if (expr->type.base == TYPE_COMPLEX && !c_has_operator(writer, expr))
        return c_apply(
            writer, c_generic(writer, op == OP_DIVIDE ? "divide" : "multiply", expr->type), expr);
    /* Without optimization, gfortran calls a function even if the result is known without it. */
    if ((op == OP_AND || op == OP_OR) && writer->plan_options->strict_fp &&
        !expr_is_pure(expr->operands[1])) {
        const Expr *left = c_hoist(writer, expr->operands[0], "left");

        expr = expr_binary(writer->arena, op, left, c_hoist(writer, expr->operands[1], "right"));
    }

    const char *left = side(writer, expr, 0);

    return (Code){c_concat(writer, left, operators[op].text, side(writer, expr, 1)),
                  operators[op].precedence};
}

static Code unary_operation(CWriter *writer, const Expr *expr)
{
    Code code = c_code(writer, expr->operands[0]);
    const char *operand = c_within(writer, code, code.text[0] == '-' ? BINDS_PRIMARY : BINDS_UNARY);

    return (Code){c_concat(writer, expr->op == OP_NOT ? "!" : "-", operand), BINDS_UNARY};
}

/* A descriptor's fields are wider than most of the bounds that are read from them. */
static Code bound_value(CWriter *writer, const Expr *bound)
{
    Code code = c_primary(c_lvalue(writer, bound));

    return bound->type.kind == 8 || writer->function->subscripts > 0 ||
                   c_is_unpacked(writer, bound->symbol)
               ? code
               : c_cast(writer, bound->type, code);
}

Code c_code(CWriter *writer, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
        return c_primary(c_integer(writer, expr->integer, expr->type.kind));
    case EXPR_REAL:
        return c_primary(c_real(writer, expr->real, expr->type.kind));
    case EXPR_LOGICAL:
        return c_primary(expr->logical ? "true" : "false");
    case EXPR_COMPLEX:
        return c_apply(writer, expr->type.kind == 4 ? "CMPLXF" : "CMPLX", expr);
    case EXPR_NAME:
    case EXPR_ELEMENT:
        return symbol_is_bound(expr->symbol) ? bound_value(writer, expr)
                                             : c_primary(c_lvalue(writer, expr));
    case EXPR_UNARY:
        return unary_operation(writer, expr);
    case EXPR_BINARY:
        return binary_operation(writer, expr);
    case EXPR_PARENS:
        return c_primary(c_operand(writer, expr->operands[0]));
    case EXPR_CONVERT:
        return conversion(writer, expr->type, expr->operands[0]);
    case EXPR_INTRINSIC:
        return c_is_about_memory(expr) ? c_memory_inquiry(writer, expr) : c_intrinsic(writer, expr);
    case EXPR_CALL:
        return type_owns_memory(expr->type) ? c_primary(c_passing_result(writer, expr))
                                            : c_function_value(writer, expr);
    case EXPR_STRUCTURE:
        return c_primary(
            c_concat(writer, "(", c_type(expr->type), ")", c_constant(writer, expr->type, expr)));
    case EXPR_STRING:
    case EXPR_SUBSTRING:
    case EXPR_LABEL:
    case EXPR_IMPLIED_DO:
    case EXPR_WHOLE:
    case EXPR_SECTION:
    case EXPR_RANGE:
        break;
    }
    g_assert_not_reached();
}

const char *c_expr(CWriter *writer, const Expr *expr)
{
    return c_code(writer, expr_bare(expr)).text;
}

const char *c_operand(CWriter *writer, const Expr *expr)
{
    return c_within(writer, c_code(writer, expr), BINDS_PRIMARY);
}
