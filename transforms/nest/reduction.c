/* Reductions over a nest: S = S + E, S = S*E, S = MAX(S, E) and IF (E .GT. S) S = E. */
#include "transforms/nest/reduction.h"

#include "analysis/access.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/shape.h"

typedef struct {
    Reduction reduction;
    bool failed;
} Search;

static bool is_operation(const Expr *expr, Operator op)
{
    return expr->kind == EXPR_BINARY && expr->op == op;
}

/* Whether `target` is one operand of a chain of `op`, and no other operand reads its variable. */
static bool chains(const Expr *expr, const Expr *target, Operator op)
{
    if (expr_equal(expr, target))
        return true;
    if (!is_operation(expr, op) && !(op == OP_ADD && is_operation(expr, OP_SUBTRACT)))
        return false;

    int side = expr_mentions(expr->operands[0], target->symbol) ? 0 : 1;

    return !expr_mentions(expr->operands[1 - side], target->symbol) &&
           (side == 0 || expr->op == op) && chains(expr->operands[side], target, op);
}

static bool chooses(const Expr *value, const Expr *target)
{
    int own = 0, others = 0;

    if (is_operation(value, OP_AND) || is_operation(value, OP_OR))
        return chains(value, target, value->op);
    if (value->kind != EXPR_INTRINSIC ||
        (value->intrinsic != INTRINSIC_MAX && value->intrinsic != INTRINSIC_MIN &&
         value->intrinsic != INTRINSIC_IAND && value->intrinsic != INTRINSIC_IOR))
        return false;
    for (int i = 0; i < value->count; i++) {
        if (expr_equal(value->operands[i], target))
            own++;
        else
            others += expr_mentions(value->operands[i], target->symbol);
    }
    return own == 1 && others == 0;
}

/* The assignment of IF (E .GT. S) S = E, with either operand first and either strict order. */
static const Stmt *guarded_choice(const Stmt *stmt, const Symbol *variable)
{
    const Stmt *set = block_only(stmt->branch.then);
    const Expr *test = expr_bare(stmt->branch.condition);

    if (!set || set->kind != STMT_ASSIGN || stmt->branch.otherwise.count > 0 ||
        set->assign.target->kind != EXPR_NAME || set->assign.target->symbol != variable ||
        !(is_operation(test, OP_GT) || is_operation(test, OP_LT)) ||
        expr_mentions(set->assign.value, variable))
        return NULL;
    for (int side = 0; side < 2; side++)
        if (expr_equal(test->operands[side], set->assign.target) &&
            expr_equal(test->operands[1 - side], set->assign.value))
            return set;
    return NULL;
}

static bool classify(const Stmt *stmt, Reduction *reduction)
{
    const Symbol *variable = reduction->variable;

    reduction->update = stmt;
    reduction->kind = FOLD_CHOICE;
    if (stmt->kind == STMT_IF)
        return guarded_choice(stmt, variable);
    if (stmt->kind != STMT_ASSIGN || stmt->assign.target->kind == EXPR_SUBSTRING ||
        stmt->assign.target->symbol != variable || !expr_is_pure(stmt->assign.value))
        return false;

    const Expr *target = stmt->assign.target, *value = expr_bare(stmt->assign.value);

    for (int d = 0; d < target->count; d++)
        if (expr_mentions(target->operands[d], variable))
            return false;
    if (chooses(value, target))
        return true;
    reduction->kind = is_operation(value, OP_MULTIPLY) ? FOLD_PRODUCT : FOLD_SUM;
    return !expr_equal(value, target) &&
           chains(value, target, reduction->kind == FOLD_SUM ? OP_ADD : OP_MULTIPLY);
}

/* Whether the IF of a guarded choice keeps the greater value. */
static bool keeps_greater(const Stmt *stmt, const Symbol *variable)
{
    const Expr *test = expr_bare(stmt->branch.condition);

    return (test->op == OP_GT) == expr_mentions(test->operands[1], variable);
}

static bool agree(Reduction a, Reduction b)
{
    if (a.kind != b.kind || a.kind != FOLD_CHOICE)
        return a.kind == b.kind;
    if (a.update->kind != b.update->kind)
        return false;
    if (a.update->kind == STMT_IF)
        return keeps_greater(a.update, a.variable) == keeps_greater(b.update, b.variable);

    const Expr *first = expr_bare(a.update->assign.value),
               *next = expr_bare(b.update->assign.value);

    return first->kind == next->kind &&
           (first->kind == EXPR_BINARY ? first->op == next->op
                                       : first->intrinsic == next->intrinsic);
}

typedef struct {
    const Symbol *variable;
    bool touched;
} Touch;

static void note_touch(const Access *access, void *data)
{
    Touch *touch = data;

    touch->touched |= variables_overlap(access->variable, touch->variable);
}

static bool examine(Stmt *stmt, void *data)
{
    Search *search = data;
    Reduction own = search->reduction;
    Touch touch = {own.variable, false};

    stmt_walk_accesses(stmt, note_touch, &touch);
    if (!touch.touched)
        return true;
    search->failed |=
        !classify(stmt, &own) || (search->reduction.update && !agree(search->reduction, own));
    if (!search->failed)
        search->reduction = own;
    return false;
}

/* A product of REALs may overflow in a part where the whole does not, and an INTEGER's parts may
 * too, harmlessly, since they wrap around. So only the latter is taken. */
bool reduction_find(const Region *region, Block block, const Symbol *variable, Reduction *found)
{
    Search search = {.reduction.variable = variable};
    bool exact = variable->type.base == TYPE_INTEGER || variable->type.base == TYPE_LOGICAL;

    block_walk(block, examine, &search);
    *found = search.reduction;
    return !search.failed && found->update &&
           (exact || (found->kind != FOLD_PRODUCT && !region->strict_fp));
}

const Expr *reduction_start(Arena *arena, Reduction reduction, const Expr *total)
{
    if (reduction.kind == FOLD_CHOICE)
        return total;
    return expr_convert(arena, total->type,
                        expr_integer(arena, INTEGER_TYPE, reduction.kind == FOLD_PRODUCT));
}

Stmt *reduction_combine(Arena *arena, Reduction reduction, const Expr *total, const Expr *partial)
{
    const Stmt *model = reduction.update;

    if (model->kind == STMT_IF) {
        Operator op = keeps_greater(model, reduction.variable) ? OP_GT : OP_LT;

        return stmt_if(arena, NULL, expr_binary(arena, op, partial, total),
                       block_of(arena, stmt_assign(arena, NULL, total, partial)), NO_STATEMENTS);
    }

    const Expr *value = expr_bare(model->assign.value);

    if (value->kind == EXPR_INTRINSIC)
        value = expr_intrinsic(arena, value->intrinsic, value->type, 2,
                               (const Expr *[]){total, partial});
    else
        value = expr_binary(arena, reduction.kind == FOLD_SUM ? OP_ADD : value->op, total, partial);
    return stmt_assign(arena, NULL, total, value);
}
