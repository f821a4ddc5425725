/* CYCLE and SELECT CASE become IF and ELSE, the one form of choice that other transforms know.
 *
 *     IF (A(I) < 0) CYCLE     =>    IF (.NOT. A(I) < 0) B(I) = 1
 *     B(I) = 1 */
#include "transforms/loop/branches.h"

#include "analysis/access.h"
#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

enum { MOST_JUMPS = 6 };

static bool can_become_if(const Stmt *stmt)
{
    return stmt->kind == STMT_SELECT && stmt->select.selector->type.base == TYPE_INTEGER &&
           expr_is_pure(stmt->select.selector);
}

/* Those that end the block, which lies `depth` loops further out. One that stands where no IF
 * can replace it counts as too many. */
static int count_jumps(Block block, StmtKind jump, int depth, bool replaceable)
{
    int count = 0;

    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        if (stmt->kind == jump && (jump == STMT_RETURN || stmt->depth == depth))
            count += replaceable && !(jump == STMT_RETURN && stmt->value) ? 1 : MOST_JUMPS + 1;
        for (int j = 0; stmt_block(stmt, j); j++)
            count += count_jumps(*stmt_block(stmt, j), jump, depth + stmt_is_loop(stmt),
                                 replaceable && (stmt->kind == STMT_IF || can_become_if(stmt)));
    }
    return count;
}

bool block_can_lose_jumps(Block block, StmtKind jump)
{
    return !block_has_label(block) && count_jumps(block, jump, 0, true) <= MOST_JUMPS;
}

static Block select_as_if(Arena *arena, const Stmt *stmt)
{
    Block chain = NO_STATEMENTS;

    for (int i = 0; i < stmt->select.count; i++)
        if (!stmt->select.cases[i].ranges)
            chain = stmt->select.cases[i].body;
    for (int i = stmt->select.count; i-- > 0;) {
        const Case *arm = &stmt->select.cases[i];

        if (arm->ranges)
            chain = block_if(arena, stmt, case_test(arena, stmt->select.selector, arm), arm->body,
                             chain);
    }
    return chain;
}

static Block joined(Arena *arena, Block head, Block tail)
{
    block_append(arena, &head, block_copy(arena, tail, NULL, NULL));
    return head;
}

Block block_without_jumps(Arena *arena, Block block, StmtKind jump)
{
    Block result = NO_STATEMENTS;

    for (int i = 0; i < block.count; i++) {
        Stmt *stmt = block.items[i];
        Block rest = block_slice(block, i + 1, block.count);
        bool jumps = count_jumps(block_slice(block, i, i + 1), jump, 0, true) > 0;

        if (can_become_if(stmt)) {
            block = joined(arena, select_as_if(arena, stmt), rest);
            i = -1;
            continue;
        }
        if (stmt->kind == STMT_IF) {
            Block tail = jumps ? rest : NO_STATEMENTS;
            Block then = block_without_jumps(arena, joined(arena, stmt->branch.then, tail), jump);
            Block otherwise =
                block_without_jumps(arena, joined(arena, stmt->branch.otherwise, tail), jump);

            block_append(arena, &result,
                         block_if(arena, stmt, stmt->branch.condition, then, otherwise));
        } else if (!jumps) {
            block_add(arena, &result, stmt);
        }
        if (jumps)
            break;
    }
    return result;
}

static bool find_select(Stmt *stmt, void *data)
{
    *(bool *)data |= can_become_if(stmt);
    return stmt->kind == STMT_IF;
}

Verdict branches_check(const Region *region, const Stmt *loop)
{
    Block body = loop->loop.body;
    bool selects = false;

    block_walk(body, find_select, &selects);
    if (!selects && count_jumps(body, STMT_CYCLE, 0, true) == 0)
        return decline(region->arena, loop->span,
                       "the loop holds no CYCLE, and no SELECT CASE of an INTEGER");
    if (!block_can_lose_jumps(body, STMT_CYCLE))
        return decline(region->arena, loop->span, "the loop's branches are too tangled for IFs");
    return allow();
}

void branches_apply(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    Block body = block_without_jumps(arena, loop->loop.body, STMT_CYCLE);

    region_replace(region, loop, block_of(arena, loop_with_body(arena, loop, body)), "branches");
}
