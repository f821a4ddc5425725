/* Rerolling a loop that was unrolled by hand, as those of the level-1 BLAS are.
 *
 *     DO I = 1, N, 2                           DO I = 1, 2*((N + 1)/2)
 *       S = S + X(I)*Y(I) + X(I+1)*Y(I+1)  =>    S = S + X(I)*Y(I) */
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

enum { MOST_COPIES = 32 };

/* S = S + A + B as S = S + A and S = S + B, which round alike. False if it has no such form. */
static bool add_terms(Arena *arena, const Stmt *stmt, const Expr *sum, Block *terms)
{
    const Expr *target = stmt->assign.target;

    if (expr_equal(sum, target))
        return true;
    if (sum->kind != EXPR_BINARY || expr_mentions(sum->operands[1], target->symbol) ||
        !add_terms(arena, stmt, sum->operands[0], terms))
        return false;
    block_add(
        arena, terms,
        stmt_assign(arena, stmt, target, expr_binary(arena, sum->op, target, sum->operands[1])));
    return true;
}

/* The body, with a statement for each term that a scalar accumulates. */
static Block pieces_of(Arena *arena, Block body)
{
    Block pieces = NO_STATEMENTS;

    for (int i = 0; i < body.count; i++) {
        Stmt *stmt = body.items[i];
        bool accumulates = stmt->kind == STMT_ASSIGN && stmt->assign.target->kind == EXPR_NAME &&
                           is_lone_scalar(stmt->assign.target->symbol) &&
                           add_terms(arena, stmt, stmt->assign.value, &pieces);

        if (!accumulates && stmt->kind != STMT_CONTINUE)
            block_add(arena, &pieces, stmt);
    }
    return pieces;
}

static bool alike(Arena *arena, const Expr *a, const Expr *b)
{
    return expr_equal(gather_terms(a, arena), gather_terms(b, arena));
}

static bool blocks_alike(Arena *arena, Block a, Block b)
{
    for (int i = 0; i < a.count && a.count == b.count; i++) {
        const Stmt *x = a.items[i], *y = b.items[i];
        bool assignments = x->kind == STMT_ASSIGN && y->kind == STMT_ASSIGN &&
                           alike(arena, x->assign.target, y->assign.target) &&
                           alike(arena, x->assign.value, y->assign.value);
        bool branches = x->kind == STMT_IF && y->kind == STMT_IF &&
                        alike(arena, x->branch.condition, y->branch.condition) &&
                        blocks_alike(arena, x->branch.then, y->branch.then) &&
                        blocks_alike(arena, x->branch.otherwise, y->branch.otherwise);

        if (!assignments && !branches)
            return false;
    }
    return a.count == b.count;
}

/* The rolled loop, if the body is `copies` copies of one; else NULL. */
static Stmt *rolled(Arena *arena, const Stmt *loop, Block pieces, int64_t step, int copies)
{
    const Loop *control = &loop->loop;
    const Expr *index = expr_name(arena, control->variable);
    int size = pieces.count / copies;
    Block body = block_slice(pieces, 0, size);

    if (step % copies != 0 || pieces.count % copies != 0)
        return NULL;
    step /= copies;
    for (int i = 1; i < copies; i++)
        if (!blocks_alike(arena, block_slice(pieces, i * size, (i + 1) * size),
                          block_substitute(arena, body, control->variable,
                                           expr_plus(arena, index, i * step))))
            return NULL;

    const Expr *end = loop_value_after(arena, control, loop_trips(arena, control));

    return stmt_do(arena, loop,
                   (Loop){control->variable, control->first, expr_plus(arena, end, -step),
                          expr_integer(arena, index->type, step), body, false, NULL});
}

static Stmt *rerolled(Arena *arena, const Stmt *loop)
{
    int64_t step = 0;
    Stmt *result = NULL;

    if (!expr_integer_value(loop->loop.step, &step) || ABS(step) == 1)
        return NULL;

    Block pieces = pieces_of(arena, loop->loop.body);

    for (int copies = MIN(pieces.count, MOST_COPIES); copies > 1 && !result; copies--)
        result = rolled(arena, loop, pieces, step, copies);
    return result;
}

Verdict reroll_check(const Region *region, const Stmt *loop)
{
    if (!rerolled(region->arena, loop))
        return decline(region->arena, loop->span,
                       "the body is not a row of copies that fill the loop's step");
    return loop_check_plain(region, loop);
}

void reroll_apply(Region *region, Stmt *loop)
{
    region_replace(region, loop, block_of(region->arena, rerolled(region->arena, loop)), "reroll");
}
