/* An atomic update may be tried several times, so the functions in it are called beforehand. */
#include "frontend/semantics/openmp/atomic.h"

#include "frontend/semantics/expression.h"
#include "frontend/walk.h"

typedef struct {
    Scope *scope;
    const Stmt *stmt;
    Block before;
} Caller;

static const Expr *call_first(const Expr *expr, void *data)
{
    Caller *caller = data;
    Arena *arena = caller->scope->arena;

    if (expr->kind != EXPR_CALL &&
        (expr->kind != EXPR_INTRINSIC || intrinsic_is_pure(expr->intrinsic)))
        return NULL;

    const Symbol *value = scope_temporary(caller->scope, "VALUE", expr->type);

    block_add(arena, &caller->before, stmt_set(arena, caller->stmt, value, expr));
    return expr_name(arena, value);
}

static const Expr *read_location(const Stmt *assignment)
{
    const Expr *value = assignment->assign.value;

    return value->kind == EXPR_CONVERT ? value->operands[0] : value;
}

/* Of the two statements of a CAPTURE, one reads what the other sets. */
static const Expr *location_of(const Clauses *clauses, Block body)
{
    if (body.count != 1 + clauses->captures)
        return NULL;
    if (!clauses->captures)
        return clauses->reads ? read_location(body.items[0]) : body.items[0]->assign.target;
    for (int i = 0; i < 2; i++)
        if (expr_equal(read_location(body.items[i]), body.items[1 - i]->assign.target))
            return read_location(body.items[i]);
    return NULL;
}

Block atomic_gather(Scope *scope, const Clauses *clauses, Block statements, OpenMp *atomic)
{
    Caller caller = {.scope = scope};

    for (int i = 0; i < statements.count; i++) {
        Stmt *stmt = statements.items[i];
        const Name *target = stmt->kind == STMT_ASSIGN ? variable_of(stmt->assign.target) : NULL;

        if (!target || (target->symbol.made && i + 1 + clauses->captures < statements.count)) {
            block_add(scope->arena, &caller.before, stmt);
            continue;
        }
        caller.stmt = stmt;
        stmt->assign.value = expr_rewrite(scope->arena, stmt->assign.value, call_first, &caller);
        block_add(scope->arena, &atomic->body, stmt);
    }
    atomic->location = location_of(clauses, atomic->body);
    if (!atomic->location || !variable_of(atomic->location) ||
        atomic->location->type.base > TYPE_LOGICAL || expr_has(atomic->location, EXPR_CALL))
        fail(scope, clauses->span,
             "ATOMIC needs %s a scalar number or LOGICAL, with no function in its subscripts",
             clauses->captures ? "two assignments, which update and read"
             : clauses->reads  ? "an assignment from"
                               : "an assignment to");
    return caller.before;
}
