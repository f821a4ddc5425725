/* Assignments, branches, calls and stops. */
#include "frontend/semantics/action.h"

#include "frontend/semantics/array/assign.h"
#include "frontend/semantics/array/masked.h"
#include "frontend/semantics/construct.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/io.h"
#include "frontend/semantics/label.h"
#include "frontend/semantics/literal.h"
#include "frontend/semantics/object/allocation.h"
#include "frontend/semantics/object/pointer.h"
#include "frontend/semantics/procedure/call.h"
#include "frontend/semantics/procedure/generic.h"
#include "frontend/semantics/reference.h"
#include "frontend/semantics/types.h"

static void read_assignment(Body *body, const Statement *statement)
{
    Block block = NO_STATEMENTS;

    if (!defined_assignment(body->scope, statement, &block))
        block = resolve_assignment(body->scope, statement);
    body_add_all(body, block);
}

static void read_logical_if(Body *body, const Statement *statement)
{
    Stmt *stmt = body_emit(body, STMT_IF);

    stmt->branch.condition = resolve_condition(body);
    body_settle(body);
    body->block = &stmt->branch.then;
    body->statement = statement->action;
    read_action(body);
}

static Stmt *emit_jump(Body *body, StmtKind kind, const Syntax *targets)
{
    Stmt *stmt = body_emit(body, kind);
    int *labels = NEW_ARRAY(body->scope->arena, int, syntax_count(targets));

    stmt->jump.labels = labels;
    for (; targets; targets = targets->next, labels++, stmt->jump.count++) {
        *labels = label_number(body->scope, targets);
        label_branch(body, labels, targets->span);
    }
    return stmt;
}

static void read_arithmetic_if(Body *body, const Statement *statement)
{
    Stmt *stmt = emit_jump(body, STMT_ARITHMETIC_IF, statement->items);
    const Expr *selector = resolve(body->scope, statement->head);

    if (stmt->jump.count != 3 || statement->head->next ||
        (selector->type.base != TYPE_INTEGER && selector->type.base != TYPE_REAL))
        fail(body->scope, statement->span,
             "an arithmetic IF takes an INTEGER or a REAL, and three labels");
    stmt->jump.selector = selector;
}

static const Expr *label_variable(Scope *scope, const Syntax *name)
{
    return resolve_typed(scope, name, TYPE_INTEGER, "a variable that holds a label");
}

static void read_goto(Body *body, const Statement *statement)
{
    if (statement->name) {
        Stmt *stmt = body_emit(body, STMT_ASSIGNED_GOTO);

        stmt->jump.selector = label_variable(body->scope, statement->name);
        label_assigned_goto(body, stmt);
    } else if (statement->head) {
        Stmt *stmt = emit_jump(body, STMT_COMPUTED_GOTO, statement->items);

        stmt->jump.selector = resolve_index(body->scope, statement->head, "the index of a GO TO");
    } else {
        emit_jump(body, STMT_GOTO, statement->items);
    }
}

static void read_assign(Body *body, const Statement *statement)
{
    Stmt *stmt = body_emit(body, STMT_ASSIGN_LABEL);

    stmt->assign.target = label_variable(body->scope, statement->name);
    stmt->assign.value = label_expr(body->scope, statement->head);
    require_writable(body->scope, stmt->assign.target);
    label_assign(body, stmt);
}

static void read_call(Body *body, const Statement *statement)
{
    if (!statement->head)
        fail(body->scope, statement->span, "CALL needs the name of a subroutine");
    Block block = resolve_call(body->scope, statement->head);
    const Stmt *call = block.items[0];

    body_add_all(body, block);
    for (int i = 0; call->kind == STMT_CALL && i < call->value->count; i++) {
        Expr *argument = (Expr *)call->value->operands[i];

        if (argument->kind == EXPR_LABEL)
            label_branch(body, &argument->label, argument->span);
    }
}

static void read_return(Body *body, const Statement *statement)
{
    Stmt *stmt = body_emit(body, STMT_RETURN);

    if (!statement->head)
        return;
    if (body->scope->unit->kind != UNIT_SUBROUTINE)
        fail(body->scope, statement->head->span, "only a subroutine has alternate returns");
    stmt->value = resolve_typed(body->scope, statement->head, TYPE_INTEGER, "an alternate return");
}

static void read_stop(Body *body, const Statement *statement, StmtKind kind)
{
    Stmt *stmt = body_emit(body, kind);

    if (!statement->head)
        return;
    stmt->value = resolve(body->scope, statement->head);
    if (stmt->value->type.base != TYPE_INTEGER && stmt->value->type.base != TYPE_CHARACTER)
        fail(body->scope, statement->head->span, "%s takes an INTEGER or a string",
             statement->keyword);
}

void read_action(Body *body)
{
    const Statement *statement = body->statement;

    switch (statement->kind) {
    case STATEMENT_ASSIGNMENT:
        read_assignment(body, statement);
        break;
    case STATEMENT_ALLOCATE:
    case STATEMENT_DEALLOCATE:
        body_add_all(body, resolve_allocation(body->scope, statement));
        break;
    case STATEMENT_POINTER_ASSIGNMENT:
        body_add_all(body, resolve_pointing(body->scope, statement));
        break;
    case STATEMENT_NULLIFY:
        body_add_all(body, resolve_nullify(body->scope, statement));
        break;
    case STATEMENT_IF:
        read_logical_if(body, statement);
        break;
    case STATEMENT_ARITHMETIC_IF:
        read_arithmetic_if(body, statement);
        break;
    case STATEMENT_GOTO:
        read_goto(body, statement);
        break;
    case STATEMENT_ASSIGN:
        read_assign(body, statement);
        break;
    case STATEMENT_EXIT:
    case STATEMENT_CYCLE:
        read_loop_jump(body, statement);
        break;
    case STATEMENT_WHERE:
    case STATEMENT_FORALL:
        body_add_all(body, resolve_masked(body->scope, statement));
        break;
    case STATEMENT_CALL:
        read_call(body, statement);
        break;
    case STATEMENT_RETURN:
        read_return(body, statement);
        break;
    case STATEMENT_STOP:
        read_stop(body, statement, STMT_STOP);
        break;
    case STATEMENT_ERROR_STOP:
        read_stop(body, statement, STMT_ERROR_STOP);
        break;
    case STATEMENT_PAUSE:
        read_stop(body, statement, STMT_PAUSE);
        break;
    case STATEMENT_IO:
        read_io_statement(body, statement);
        break;
    default:
        body_emit(body, STMT_CONTINUE);
        break;
    }
}
