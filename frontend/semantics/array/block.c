/* Small pieces for building and reading the statements that array syntax becomes. */
#include "frontend/semantics/array/block.h"

#include "frontend/part.h"

Block block_under(Scope *scope, const Expr *condition, Block block)
{
    if (!condition)
        return block;
    return block_of(scope->arena, stmt_if(scope->arena, NULL, condition, block, NO_STATEMENTS));
}

Block block_assigning(Scope *scope, const Expr *target, const Expr *value)
{
    return block_of(scope->arena, stmt_assign(scope->arena, NULL, target, value));
}

static bool give_place(Stmt *stmt, void *span)
{
    if (!stmt->span.file)
        stmt->span = *(const Span *)span;
    return true;
}

void block_locate(Block block, Span span)
{
    block_walk(block, give_place, &span);
}

typedef struct {
    ExprVisitor *visit;
    void *data;
} Walk;

static bool walk_statement(Stmt *stmt, void *data)
{
    const Walk *walk = data;

    stmt_walk_exprs(stmt, walk->visit, walk->data);
    return true;
}

void block_walk_exprs(Block block, ExprVisitor *visit, void *data)
{
    block_walk(block, walk_statement, &(Walk){visit, data});
}

static bool forget_origin(Stmt *stmt, G_GNUC_UNUSED void *data)
{
    stmt->origin = NULL;
    return true;
}

Block block_rewritten(Scope *scope, Block block, ExprRewriter *rewrite, void *data)
{
    Block copy = block_copy(scope->arena, block, rewrite, data);

    block_walk(copy, forget_origin, NULL);
    return copy;
}

typedef struct {
    const Expr *expr;
    bool found;
} Search;

static bool find_definition(Stmt *stmt, void *data)
{
    Search *search = data;
    const Expr *target = stmt->kind == STMT_ASSIGN ? stmt->assign.target : NULL;

    if (stmt->kind == STMT_DO)
        search->found |= expr_mentions(search->expr, stmt->loop.variable);
    if (target)
        search->found |= expr_mentions_part(
            search->expr,
            symbol_root((target->kind == EXPR_SUBSTRING ? target->operands[0] : target)->symbol));
    for (int i = 0; stmt->kind == STMT_CALL && i < stmt->value->count; i++) {
        const Expr *operand = stmt->value->operands[i];

        if (operand && expr_is_reference(operand) && operand->symbol->made)
            search->found |= expr_mentions_part(search->expr, symbol_root(operand->symbol));
    }
    return !search->found;
}

bool block_defines(Block block, const Expr *expr)
{
    Search search = {expr, false};

    block_walk(block, find_definition, &search);
    return search.found;
}
