/* The values of INTEGER constant expressions. */
#include "frontend/walk.h"

bool operator_compares(Operator op)
{
    return op >= OP_LT && op <= OP_GT;
}

static bool integer_power(int64_t base, int64_t exponent, int64_t *value)
{
    *value = 1;
    if (exponent < 0 || exponent >= 64)
        return false;
    for (int64_t i = 0; i < exponent; i++)
        if (__builtin_mul_overflow(*value, base, value))
            return false;
    return true;
}

bool integer_operation(Operator op, int64_t a, int64_t b, int64_t *value)
{
    switch (op) {
    case OP_ADD:
        return !__builtin_add_overflow(a, b, value);
    case OP_SUBTRACT:
        return !__builtin_sub_overflow(a, b, value);
    case OP_MULTIPLY:
        return !__builtin_mul_overflow(a, b, value);
    case OP_DIVIDE:
        if (b == 0 || a == INT64_MIN)
            return false;
        *value = a / b;
        return true;
    case OP_POWER:
        return integer_power(a, b, value);
    default:
        *value = a < b   ? op == OP_LT || op == OP_LE || op == OP_NE
                 : a > b ? op == OP_GT || op == OP_GE || op == OP_NE
                         : op == OP_LE || op == OP_GE || op == OP_EQ;
        return operator_compares(op);
    }
}

static bool intrinsic_value(const Expr *expr, int64_t *value)
{
    int64_t next = 0;

    if (expr->count == 0 || !expr_integer_value(expr->operands[0], value) || *value == INT64_MIN)
        return false;
    if (expr->intrinsic == INTRINSIC_ABS) {
        *value = ABS(*value);
        return true;
    }
    for (int i = 1; i < expr->count; i++) {
        if (!expr_integer_value(expr->operands[i], &next))
            return false;
        if (expr->intrinsic == INTRINSIC_MAX)
            *value = MAX(*value, next);
        else if (expr->intrinsic == INTRINSIC_MIN)
            *value = MIN(*value, next);
        else if (expr->intrinsic == INTRINSIC_MOD && next != 0)
            *value %= next;
        else
            return false;
    }
    return expr->count > 1;
}

bool expr_integer_value(const Expr *expr, int64_t *value)
{
    int64_t a = 0, b = 0;

    if (!expr || expr->type.base != TYPE_INTEGER)
        return false;
    switch (expr->kind) {
    case EXPR_INTEGER:
        *value = expr->integer;
        return true;
    case EXPR_NAME:
        return expr->symbol->kind == SYMBOL_CONSTANT &&
               expr_integer_value(expr->symbol->value, value);
    case EXPR_PARENS:
    case EXPR_CONVERT:
        return expr_integer_value(expr->operands[0], value);
    case EXPR_UNARY:
        return expr_integer_value(expr->operands[0], &b) &&
               integer_operation(OP_SUBTRACT, 0, b, value);
    case EXPR_BINARY:
        return expr_integer_value(expr->operands[0], &a) &&
               expr_integer_value(expr->operands[1], &b) &&
               integer_operation(expr->op, a, b, value);
    case EXPR_INTRINSIC:
        if (!intrinsic_value(expr, &a))
            return false;
        *value = a;
        return true;
    default:
        return false;
    }
}

bool expr_is_integer_constant(const Expr *expr)
{
    return expr_integer_value(expr, &(int64_t){0});
}

bool expr_is_integer(const Expr *expr, int64_t value)
{
    int64_t actual = 0;

    return expr_integer_value(expr, &actual) && actual == value;
}

bool element_is_within_bounds(const Expr *element)
{
    for (int i = 0; i < element->count; i++) {
        Dimension bounds = element->symbol->dimensions[i];
        int64_t subscript = 0, lower = 0, upper = 0;

        if (!expr_integer_value(element->operands[i], &subscript) ||
            !expr_integer_value(bounds.lower, &lower) ||
            !expr_integer_value(bounds.upper, &upper) || subscript < lower || subscript > upper)
            return false;
    }
    return true;
}
