/* How long the units of the machine take. */
#include "backend/machines/pipeline/hardware.h"

#include "frontend/walk.h"

const char *latency_name(Latency latency)
{
    return (const char *[]){
        "read", "write", "add", "mul", "div", "logic", "function", "switch"}[latency];
}

static Latency operation_latency(const Expr *expr)
{
    if (expr_divides(expr))
        return LATENCY_DIVIDE;
    if (expr->kind == EXPR_BINARY && (expr->op == OP_ADD || expr->op == OP_SUBTRACT))
        return LATENCY_ADD;
    if (expr->kind == EXPR_BINARY && expr->op == OP_MULTIPLY)
        return LATENCY_MULTIPLY;
    if (expr->kind == EXPR_BINARY && expr->op == OP_POWER)
        return expr_is_integer(expr->operands[1], 2) ? LATENCY_MULTIPLY : LATENCY_FUNCTION;
    return expr->kind == EXPR_INTRINSIC && expr->intrinsic >= INTRINSIC_SQRT &&
                   expr->intrinsic <= INTRINSIC_BESSEL_YN
               ? LATENCY_FUNCTION
               : LATENCY_LOGIC;
}

int node_latency(const Hardware *hardware, const Node *node)
{
    if (node->kind == NODE_OPERATION)
        return hardware->latencies[operation_latency(node->expr)];
    return hardware->latencies[node_stores(node) ? LATENCY_WRITE : LATENCY_READ];
}
