/* Constant folding. As in gfortran, each operation is rounded once, to its own kind. Where C's
 * double would round twice or loosely, as in powers, the work is done in long double. */
#include "frontend/semantics/fold.h"

#include "frontend/semantics/array/execute.h"
#include "frontend/semantics/array/table.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold_intrinsic.h"
#include "frontend/semantics/object/value.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <complex.h>
#include <math.h>
#include <string.h>

/* ---- Operators ---- */

static bool convert(Scope *scope, const Expr *expr, const Constant *a, Constant *value)
{
    bool from_number = a->type.base == TYPE_REAL || a->type.base == TYPE_COMPLEX;

    if (expr->type.base == TYPE_LOGICAL)
        return constant_set_integer(scope, expr, a->integer != 0, value);
    if (expr->type.base != TYPE_INTEGER)
        return constant_set_number(scope, expr, from_number ? (Wide)a->number : (Wide)a->integer,
                                   value);
    return from_number ? constant_set_real(scope, expr, creal(a->number), value)
                       : constant_set_integer(scope, expr, a->integer, value);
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
    return constant_set_integer(scope, expr, result, value);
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
               constant_set_integer(scope, expr, truth, value);
    if (op == OP_CONCATENATE) {
        char *joined = blank_string(scope, expr->span, a->length + b->length);

        memcpy(mempcpy(joined, a->bytes, a->length), b->bytes, b->length);
        return constant_set_string(joined, a->length + b->length, value);
    }
    if (expr->type.base == TYPE_LOGICAL) {
        truth = op == OP_NOT   ? !a->integer
                : op == OP_AND ? a->integer && b->integer
                : op == OP_OR  ? a->integer || b->integer
                               : (a->integer == b->integer) == (op == OP_EQV);
        return constant_set_integer(scope, expr, truth, value);
    }
    if (expr->type.base != TYPE_INTEGER)
        return constant_set_number(scope, expr, floating_arithmetic(op, a, b), value);
    if (op == OP_NEGATE)
        return integer_operation(OP_SUBTRACT, 0, a->integer, &truth) &&
               constant_set_integer(scope, expr, truth, value);
    return integer_arithmetic(scope, expr, a->integer, b->integer, value);
}

/* ---- Expressions ---- */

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
        return constant_set_number(scope, expr, complex_of(creal(a->number), creal(b->number)),
                                   value);
    case EXPR_SUBSTRING:
        if (operands[2].integer < b->integer)
            return constant_set_string("", 0, value);
        if (b->integer < 1 || operands[2].integer > a->length)
            fail(scope, expr->span, "this substring lies outside its string");
        return constant_set_string(a->bytes + b->integer - 1, operands[2].integer - b->integer + 1,
                                   value);
    case EXPR_CONVERT:
        return convert(scope, expr, a, value);
    case EXPR_INTRINSIC:
        return fold_intrinsic(scope, expr, operands, value);
    default:
        return operate(scope, expr, a, b, value);
    }
}

bool evaluate_constant(Scope *scope, const Expr *expr, Constant *value)
{
    if (expr->type.record)
        return false;
    if (expr_is_reference(expr) && expr->symbol->part)
        return constant_part(scope, expr) &&
               evaluate_constant(scope, constant_part(scope, expr), value);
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
        return constant_set_string(expr->string.bytes, expr->string.length, value);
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
            return constant_set_integer(scope, expr, type_size(expr->operands[0]->type), value);
        return intrinsic_is_pure(expr->intrinsic) && evaluate_operation(scope, expr, value);
    case EXPR_COMPLEX:
    case EXPR_SUBSTRING:
    case EXPR_UNARY:
    case EXPR_BINARY:
    case EXPR_CONVERT:
        return evaluate_operation(scope, expr, value);
    case EXPR_ELEMENT:
        expr = constant_element(scope, expr);
        return expr && evaluate_constant(scope, expr, value);
    case EXPR_CALL:
    case EXPR_LABEL:
    case EXPR_IMPLIED_DO:
    case EXPR_STRUCTURE:
    case EXPR_WHOLE:
    case EXPR_SECTION:
    case EXPR_RANGE:
        break;
    }
    return false;
}

const Expr *fold(Scope *scope, const Expr *expr)
{
    Constant value;

    if (expr->type.record)
        return constant_part(scope, expr);
    return evaluate_constant(scope, expr, &value) ? constant_expr(scope, &value, expr->span) : NULL;
}

static const Expr *constant_result(Scope *scope, const Folding *outer, const Expr *value, Span span,
                                   const char *what)
{
    value = folding_result(scope, outer, value);
    value = value ? fold(scope, value) : NULL;
    if (!value)
        fail(scope, span, "%s must be constant", what);
    return value;
}

int64_t constant_integer(Scope *scope, const Syntax *syntax, const char *what)
{
    Folding outer = folding_open(scope);
    const Expr *value = resolve_typed(scope, syntax, TYPE_INTEGER, what);

    return constant_result(scope, &outer, value, syntax->span, what)->integer;
}

const Expr *constant_as(Scope *scope, const Syntax *syntax, Type type, const char *what)
{
    Folding outer = folding_open(scope);

    return constant_result(scope, &outer, resolve_as(scope, syntax, type), syntax->span, what);
}
