/* The expressions of each kind of statement, in order. */
#include "frontend/walk/place.h"

const Expr **expression_place(Stmt *stmt, int index)
{
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_ASSIGN_LABEL:
        return index == 0 ? &stmt->assign.target : index == 1 ? &stmt->assign.value : NULL;
    case STMT_IF:
        return index == 0 ? &stmt->branch.condition : NULL;
    case STMT_SELECT:
        return index == 0 ? &stmt->select.selector : NULL;
    case STMT_DO:
        return (const Expr **[]){&stmt->loop.first, &stmt->loop.last, &stmt->loop.step,
                                 NULL}[index];
    case STMT_WHILE:
        return index == 0 ? &stmt->repeat.condition : NULL;
    case STMT_COMPUTED_GOTO:
    case STMT_ASSIGNED_GOTO:
    case STMT_ARITHMETIC_IF:
        return index == 0 ? &stmt->jump.selector : NULL;
    case STMT_CALL:
    case STMT_RETURN:
    case STMT_STOP:
    case STMT_ERROR_STOP:
    case STMT_PAUSE:
        return index == 0 ? &stmt->value : NULL;
    case STMT_IO:
        if (index < stmt->io.specifier_count)
            return &stmt->io.specifiers[index].value;
        index -= stmt->io.specifier_count;
        return index < stmt->io.item_count ? &stmt->io.items[index] : NULL;
    case STMT_OPENMP:
        return (const Expr **[]){&stmt->openmp->condition, &stmt->openmp->count,
                                 &stmt->openmp->location, NULL}[index];
    case STMT_EXIT:
    case STMT_CYCLE:
    case STMT_GOTO:
    case STMT_ENTRY:
    case STMT_CONTINUE:
    case STMT_HELPER:
        break;
    }
    return NULL;
}
