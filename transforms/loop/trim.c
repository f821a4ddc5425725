/* Trimming a loop whose body is one IF to the range from the first trip that takes it to the last.
 * An element that lies between those of these two trips is known to exist.
 *
 *     DO I = 1, N                     DO I = 1, N: IF (L(I)) EXIT
 *       IF (L(I)) A(I) = 0      =>    I_FIRST = I
 *                                     DO I = N, I_FIRST + 1, -1: IF (L(I)) EXIT
 *                                     I_LAST = I
 *                                     DO I = I_FIRST, I_LAST: IF (L(I)) A(I) = 0 */
#include "transforms/loop/trim.h"

#include "analysis/access.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loops.h"

const Stmt *trim_branch(const Region *region, const Stmt *loop)
{
    Block body = loop->loop.body;
    const Stmt *branch =
        body.count > 0 && block_size(block_slice(body, 1, body.count)) == 0 ? body.items[0] : NULL;

    return branch && branch->kind == STMT_IF && branch->branch.otherwise.count == 0 &&
                   expr_is_invariant(branch->branch.condition,
                                     variables_written(region->arena, body)) &&
                   loop_check_unit_step(region, loop).allowed
               ? branch
               : NULL;
}

/* Adds a search over `range`, and returns where it stops. */
static const Expr *add_search(Region *region, const Stmt *loop, Loop range, const char *suffix,
                              Block *block)
{
    Arena *arena = region->arena;
    const Stmt *branch = loop->loop.body.items[0];
    const Symbol *found = unit_temporary(arena, region->unit,
                                         arena_printf(arena, "%s_%s", range.variable->name, suffix),
                                         range.variable->type);

    range.body = block_of(arena, stmt_if(arena, branch, branch->branch.condition,
                                         block_of(arena, stmt_new(arena, STMT_EXIT, branch)),
                                         NO_STATEMENTS));
    block_add(arena, block, stmt_do(arena, loop, range));
    block_add(arena, block, stmt_set(arena, loop, found, expr_name(arena, range.variable)));
    return expr_name(arena, found);
}

Stmt *loop_trimmed(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    Loop range = loop->loop;
    Block result = NO_STATEMENTS;
    const Expr *first = add_search(region, loop, range, "FIRST", &result);

    range.first = range.last;
    range.last = expr_binary(arena, OP_ADD, first, range.step);
    range.step = expr_unary(arena, OP_NEGATE, range.step);

    const Expr *last = add_search(region, loop, range, "LAST", &result);
    Stmt *trimmed = loop_with_range(arena, loop, first, last, loop->loop.body);

    block_add(arena, &result, trimmed);
    loop_add_final_value(region, loop, &result);
    region_replace(region, loop, result, NULL);
    return trimmed;
}
