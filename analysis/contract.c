#include "analysis/contract.h"

#include "analysis/access.h"
#include "frontend/build.h"
#include "frontend/walk.h"

/* What may be spelled twice: a variable, or the difference or sum of two. */
static bool is_short(const Expr *expr)
{
    expr = expr_bare(expr);
    if (expr->kind == EXPR_BINARY && (expr->op == OP_ADD || expr->op == OP_SUBTRACT))
        return expr_is_reference(expr->operands[0]) && expr_is_reference(expr->operands[1]) &&
               expr_is_pure(expr);
    return expr_is_reference(expr) && expr_is_pure(expr);
}

static bool is_product(const Expr *expr)
{
    if (expr->kind == EXPR_UNARY)
        return is_product(expr->operands[0]);
    return expr->kind == EXPR_BINARY &&
           (expr->op == OP_MULTIPLY ||
            (expr->op == OP_POWER && expr_is_integer(expr->operands[1], 2) &&
             is_short(expr->operands[0])));
}

static const Expr *fuse(Arena *arena, const Expr *product, bool negated, const Expr *addend)
{
    if (product->kind == EXPR_UNARY)
        return fuse(arena, product->operands[0], !negated, addend);

    const Expr *a = product->operands[0], *b = product->operands[product->op == OP_MULTIPLY];

    return expr_intrinsic(
        arena, INTRINSIC_FMA, product->type, 3,
        (const Expr *[]){negated ? expr_unary(arena, OP_NEGATE, a) : a, b, addend});
}

static const Expr *contract(const Expr *expr, void *arena)
{
    if (expr->kind == EXPR_ELEMENT)
        return expr;
    if (expr->kind != EXPR_BINARY || expr->type.base != TYPE_REAL ||
        (expr->op != OP_ADD && expr->op != OP_SUBTRACT))
        return NULL;
    expr = expr_rewrite_operands(arena, expr, contract, arena);

    const Expr *left = expr->operands[0], *right = expr->operands[1];
    bool subtracts = expr->op == OP_SUBTRACT;

    /* Of two products, the first more often has the value that a recurrence waits for. */
    if (is_product(left))
        return fuse(arena, left, false, subtracts ? expr_unary(arena, OP_NEGATE, right) : right);
    if (is_product(right))
        return fuse(arena, right, subtracts, left);
    return expr;
}

const Expr *expr_contract(Arena *arena, const Expr *expr)
{
    return expr_rewrite(arena, expr, contract, arena);
}

static bool contract_statement(Stmt *stmt, void *arena)
{
    if (stmt->kind == STMT_ASSIGN)
        stmt->assign.value = expr_contract(arena, stmt->assign.value);
    if (stmt->kind == STMT_IF)
        stmt->branch.condition = expr_contract(arena, stmt->branch.condition);
    return true;
}

void block_contract(Arena *arena, Block block)
{
    block_walk(block, contract_statement, arena);
}
