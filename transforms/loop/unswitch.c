/* Unswitching: a condition that the loop does not change is tested once, outside it.
 *
 *     DO I = 1, N                     IF (K > 0) THEN
 *       IF (K > 0) A(I) = 0     =>      DO I = 1, N: A(I) = 0; B(I) = 1
 *       B(I) = 1                      ELSE
 *                                       DO I = 1, N: B(I) = 1 */
#include "analysis/access.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

/* The first invariant operand of a condition's logical operators that may be evaluated early:
 * one that the first trip `surely` evaluates, or a harmless one. */
static const Expr *invariant_part(const Expr *condition, const GPtrArray *changes, bool surely)
{
    const Expr *found = NULL;

    if (expr_is_invariant(condition, changes))
        return condition->kind != EXPR_LOGICAL && (surely || expr_is_harmless(condition))
                   ? condition
                   : NULL;
    for (int i = 0; i < condition->count && !found && condition->kind != EXPR_INTRINSIC; i++)
        if (condition->operands[i]->type.base == TYPE_LOGICAL)
            found = invariant_part(condition->operands[i], changes, surely && i == 0);
    return found;
}

static const Expr *invariant_condition(Block block, const GPtrArray *changes, bool surely)
{
    const Expr *found = NULL;

    for (int i = 0; i < block.count && !found; i++) {
        const Stmt *stmt = block.items[i];

        if (stmt->kind == STMT_IF)
            found = invariant_part(stmt->branch.condition, changes, surely);
        for (int j = 0; stmt_block(stmt, j) && !found; j++)
            found = invariant_condition(*stmt_block(stmt, j), changes, false);
    }
    return found;
}

static const Expr *switch_of(Arena *arena, const Stmt *loop)
{
    return invariant_condition(loop->loop.body, loop_changes(arena, loop), true);
}

Verdict unswitch_check(const Region *region, const Stmt *loop)
{
    Verdict verdict = loop_check_plain(region, loop);

    if (verdict.allowed && !switch_of(region->arena, loop))
        return decline(region->arena, loop->span, "no condition can be tested before the loop");
    return verdict;
}

/* `data` holds a condition and its value. */
static const Expr *replace_equal(const Expr *expr, void *data)
{
    const Expr *const *pair = data;

    return expr_equal(expr, pair[0]) ? pair[1] : NULL;
}

static Block version(Arena *arena, const Stmt *loop, const Expr *condition, bool holds)
{
    const Expr *pair[] = {condition, expr_logical(arena, holds)};
    Block body = block_folded(arena, block_copy(arena, loop->loop.body, replace_equal, pair));

    return block_of(arena, loop_with_body(arena, loop, body));
}

void unswitch_apply(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    const Expr *condition = switch_of(arena, loop);
    Block result = block_if(arena, loop, condition, version(arena, loop, condition, true),
                            version(arena, loop, condition, false));

    region_replace(region, loop,
                   expr_is_harmless(condition) ? result : loop_guarded(region, loop, result),
                   "unswitch");
}
