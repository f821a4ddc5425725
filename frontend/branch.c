/* Where control can go from a statement. */
#include "frontend/branch.h"

#include "frontend/walk.h"

#include <string.h>

static void visit_if_label(const Expr *expr, LabelVisitor *visit, void *data)
{
    if (expr && expr->kind == EXPR_LABEL)
        visit(expr->label, data);
}

void stmt_walk_branches(const Stmt *stmt, LabelVisitor *visit, void *data)
{
    switch (stmt->kind) {
    case STMT_GOTO:
    case STMT_COMPUTED_GOTO:
    case STMT_ASSIGNED_GOTO:
    case STMT_ARITHMETIC_IF:
        for (int i = 0; i < stmt->jump.count; i++)
            visit(stmt->jump.labels[i], data);
        break;
    case STMT_CALL:
        for (int i = 0; i < stmt->value->count; i++)
            visit_if_label(stmt->value->operands[i], visit, data);
        break;
    case STMT_IO:
        for (int i = 0; i < stmt->io.specifier_count; i++)
            if (strcmp(stmt->io.specifiers[i].keyword, "FMT") != 0)
                visit_if_label(stmt->io.specifiers[i].value, visit, data);
        break;
    default:
        break;
    }
}

bool stmt_falls_through(const Stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_GOTO:
    case STMT_ASSIGNED_GOTO:
    case STMT_ARITHMETIC_IF:
    case STMT_EXIT:
    case STMT_CYCLE:
    case STMT_RETURN:
    case STMT_STOP:
    case STMT_ERROR_STOP:
        return false;
    default:
        return true;
    }
}

bool stmt_is_loop(const Stmt *stmt)
{
    return stmt->kind == STMT_DO || stmt->kind == STMT_WHILE;
}

static bool is_labelled(const Stmt *stmt)
{
    return stmt->label != 0;
}

bool block_has_label(Block block)
{
    return block_find(block, is_labelled) != NULL;
}

bool openmp_shares_loop(const OpenMp *construct)
{
    return construct->kind == OPENMP_DO && construct->body.items[0]->kind != STMT_SELECT;
}
