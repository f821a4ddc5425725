/* A search that leaves by a branch only notes why it ends; what follows it does the rest.
 *
 *     DO I = 1, N                     FOUND = 0
 *       IF (A(I) > X) THEN            DO I = 1, N
 *         K = I                 =>      IF (A(I) > X) THEN
 *         GO TO 20                        FOUND = 1
 *                                         EXIT
 *                                     IF (FOUND == 1) THEN
 *                                       K = I
 *                                       GO TO 20 */
#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

typedef struct {
    Arena *arena;
    const Symbol *flag;
    GArray *endings; /* of Block: what each way out does; the flag counts them from 1 */
} Search;

static bool leaves(const Stmt *stmt)
{
    return stmt->kind == STMT_GOTO || stmt->kind == STMT_RETURN || stmt->kind == STMT_STOP ||
           stmt->kind == STMT_ERROR_STOP || (stmt->kind == STMT_EXIT && stmt->depth > 0);
}

/* Whether the arm always ends by leaving, and has no other business with the loop. */
static bool is_ending(Block arm)
{
    Block before = block_slice(arm, 0, arm.count - 1);

    return arm.count > 0 && leaves(arm.items[arm.count - 1]) && !block_has(before, STMT_EXIT) &&
           !block_has(before, STMT_CYCLE);
}

static Block with_exits(const Search *search, Block block, bool is_arm)
{
    Arena *arena = search->arena;
    Block result = NO_STATEMENTS;

    if (is_arm && is_ending(block)) {
        Block ending = block_copy(arena, block, NULL, NULL);
        Stmt *last = ending.items[ending.count - 1];

        if (last->kind == STMT_EXIT)
            last->depth--;
        g_array_append_val(search->endings, ending);
        block_add(arena, &result,
                  stmt_set(arena, last, search->flag,
                           expr_integer(arena, INTEGER_TYPE, search->endings->len)));
        block_add(arena, &result, stmt_new(arena, STMT_EXIT, last));
        return result;
    }
    for (int i = 0; i < block.count; i++) {
        Stmt *stmt = stmt_rewrite(arena, block.items[i], NULL, NULL);

        for (int j = 0; stmt->kind == STMT_IF && stmt_block(stmt, j); j++)
            *stmt_block(stmt, j) = with_exits(search, *stmt_block(stmt, j), true);
        block_add(arena, &result, stmt);
    }
    return result;
}

Verdict search_check(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    Symbol flag = {.type = INTEGER_TYPE};
    Search search = {arena, &flag, arena_array(arena, sizeof(Block))};

    if (block_has_label(loop->loop.body))
        return decline(arena, loop->span, "the loop holds a label that a branch reaches");
    with_exits(&search, loop->loop.body, false);
    return search.endings->len > 0
               ? allow()
               : decline(arena, loop->span, "no GO TO, RETURN or STOP leaves the loop");
}

void search_apply(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    Search search = {arena, unit_temporary(arena, region->unit, "FOUND", INTEGER_TYPE),
                     arena_array(arena, sizeof(Block))};
    Block result =
        block_of(arena, stmt_set(arena, loop, search.flag, expr_integer(arena, INTEGER_TYPE, 0)));

    block_add(arena, &result,
              loop_with_body(arena, loop, with_exits(&search, loop->loop.body, false)));
    for (guint i = 0; i < search.endings->len; i++) {
        const Expr *taken = expr_binary(arena, OP_EQ, expr_name(arena, search.flag),
                                        expr_integer(arena, INTEGER_TYPE, i + 1));

        block_add(
            arena, &result,
            stmt_if(arena, loop, taken, g_array_index(search.endings, Block, i), NO_STATEMENTS));
    }
    region_replace(region, loop, result, "search");
}
