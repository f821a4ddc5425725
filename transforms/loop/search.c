/* A search that leaves by a branch only notes why it ends; what follows it does the rest.
 *
 *     DO I = 1, N                     FOUND = 0
 *       IF (A(I) > X) THEN            DO I = 1, N
 *         K = I                 =>      IF (A(I) > X) THEN
 *         GO TO 20                        FOUND = 1
 *                                         EXIT
 *                                     IF (FOUND == 1) THEN
 *                                       K = I
 *                                       GO TO 20
 *
 * An arm that prints, or calls what is not known, is taken to be rare. It ends the loop likewise,
 * and the trips that are left then run as they are written. */
#include "analysis/access.h"
#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

enum { MOST_ENDINGS = 4 };

typedef struct {
    Arena *arena;
    const Stmt *loop;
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

/* Whether a second loop could take over from any trip, with the bounds as they are written. */
static bool can_resume(Arena *arena, const Stmt *loop)
{
    Block whole = block_of(arena, (Stmt *)loop);
    const GPtrArray *changes = loop_changes(arena, loop);

    return !block_has(whole, STMT_EXIT) && !block_has(whole, STMT_CYCLE) &&
           expr_is_invariant(loop->loop.last, changes) &&
           expr_is_invariant(loop->loop.step, changes);
}

/* The arm that takes the place of `ending`. */
static Block end_with(const Search *search, Block ending)
{
    Arena *arena = search->arena;
    const Stmt *first = ending.items[0];

    g_array_append_val(search->endings, ending);

    Block arm = block_of(arena, stmt_set(arena, first, search->flag,
                                         expr_integer(arena, INTEGER_TYPE, search->endings->len)));

    block_add(arena, &arm, stmt_new(arena, STMT_EXIT, first));
    return arm;
}

static Block with_exits(const Search *search, Block block, Block rest);

/* `rest` is what the trip does after the arm. */
static Block arm_with_exits(const Search *search, Block arm, Block rest)
{
    Arena *arena = search->arena;
    const Loop *loop = &search->loop->loop;
    Block ending = block_copy(arena, arm, NULL, NULL);
    bool rare = false;

    if (is_ending(arm)) {
        if (ending.items[ending.count - 1]->kind == STMT_EXIT)
            ending.items[ending.count - 1]->depth--;
        return end_with(search, ending);
    }
    for (int i = 0; i < arm.count; i++)
        rare |= stmt_has_side_effects(arm.items[i]);
    if (!rare || !can_resume(arena, search->loop))
        return with_exits(search, arm, rest);
    block_append(arena, &ending, block_copy(arena, rest, NULL, NULL));
    block_add(
        arena, &ending,
        loop_with_range(arena, search->loop,
                        expr_binary(arena, OP_ADD, expr_name(arena, loop->variable), loop->step),
                        loop->last, block_copy(arena, loop->body, NULL, NULL)));
    return end_with(search, ending);
}

static Block with_exits(const Search *search, Block block, Block rest)
{
    Arena *arena = search->arena;
    Block result = NO_STATEMENTS;

    for (int i = 0; i < block.count; i++) {
        Stmt *stmt = stmt_rewrite(arena, block.items[i], NULL, NULL);
        Block after = block_slice(block, i + 1, block.count);

        if (stmt->kind == STMT_IF) {
            block_append(arena, &after, rest);
            stmt->branch.then = arm_with_exits(search, stmt->branch.then, after);
            stmt->branch.otherwise = arm_with_exits(search, stmt->branch.otherwise, after);
        }
        block_add(arena, &result, stmt);
    }
    return result;
}

Verdict search_check(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    Block body = loop->loop.body;
    Symbol flag = {.type = INTEGER_TYPE};
    Search search = {arena, loop, &flag, arena_array(arena, sizeof(Block))};

    if (block_has_label(body))
        return decline(arena, loop->span, "the loop holds a label that a branch reaches");
    if (!block_check_plain(arena, body).allowed)
        with_exits(&search, body, NO_STATEMENTS);
    if (search.endings->len == 0)
        return decline(arena, loop->span, "no GO TO, RETURN or STOP leaves the loop");
    return search.endings->len <= MOST_ENDINGS
               ? allow()
               : decline(arena, loop->span, "the loop has over %d ways out", MOST_ENDINGS);
}

void search_apply(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    Search search = {arena, loop, unit_temporary(arena, region->unit, "FOUND", INTEGER_TYPE),
                     arena_array(arena, sizeof(Block))};
    Block result =
        block_of(arena, stmt_set(arena, loop, search.flag, expr_integer(arena, INTEGER_TYPE, 0)));

    block_add(arena, &result,
              loop_with_body(arena, loop, with_exits(&search, loop->loop.body, NO_STATEMENTS)));
    for (guint i = 0; i < search.endings->len; i++) {
        const Expr *taken = expr_binary(arena, OP_EQ, expr_name(arena, search.flag),
                                        expr_integer(arena, INTEGER_TYPE, i + 1));

        block_add(
            arena, &result,
            stmt_if(arena, loop, taken, g_array_index(search.endings, Block, i), NO_STATEMENTS));
    }
    region_replace(region, loop, result, "search");
}
