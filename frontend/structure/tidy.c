/* Puts what the other passes leave as a person would write it. */
#include "frontend/structure/structurer.h"

#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/walk.h"

static const char *joined(Arena *arena, const char *first, const char *second)
{
    if (!first || !second)
        return first ? first : second;
    return arena_printf(arena, "%s%s%s", first, g_str_has_suffix(first, "\n") ? "" : "\n", second);
}

/* A CONTINUE that holds only comments hands them to the statement that follows. */
static void add(Arena *arena, Block *block, Stmt *stmt)
{
    const Stmt *last = block->count > 0 ? block->items[block->count - 1] : NULL;

    if (last && last->kind == STMT_CONTINUE && !last->label) {
        stmt->comments = joined(arena, last->comments, stmt->comments);
        block->items[--block->count] = NULL;
    }
    if (stmt->kind != STMT_CONTINUE || stmt->label || stmt->comments)
        block_add(arena, block, stmt);
}

static bool is_lone_jump(Block arm)
{
    return arm.count == 1 && !stmt_falls_through(arm.items[0]);
}

/* No ELSE follows a jump, and no THEN is empty. Returns what moves out, to stand after the IF. */
static Block tidy_if(const Structurer *structurer, Stmt *stmt)
{
    Block then = stmt->branch.then, otherwise = stmt->branch.otherwise;
    bool negated = stmt->branch.condition->kind == EXPR_UNARY;

    if (!last_work(then) ? last_work(otherwise) != NULL
                         : is_lone_jump(otherwise) && (!is_lone_jump(then) || negated))
        invert_if(structurer, stmt);
    otherwise = stmt->branch.otherwise;
    if (last_work(otherwise) && block_falls_through(stmt->branch.then))
        return NO_STATEMENTS;
    stmt->branch.otherwise = NO_STATEMENTS;
    return otherwise;
}

/* An endless loop that starts with IF (C) EXIT is a DO WHILE. */
static void tidy_while(const Structurer *structurer, Stmt *loop)
{
    Block body = loop->repeat.body;
    const Stmt *first = body.count > 0 ? body.items[0] : NULL;

    if (loop->repeat.condition || !first || first->kind != STMT_IF || first->label ||
        first->branch.otherwise.count > 0 || !is_lone_jump(first->branch.then))
        return;

    const Stmt *jump = first->branch.then.items[0];

    if (jump->kind != STMT_EXIT || jump->depth > 0 || jump->label)
        return;
    loop->repeat.condition = negation(structurer->arena, first->branch.condition);
    loop->comments = joined(structurer->arena, loop->comments,
                            joined(structurer->arena, first->comments, jump->comments));
    loop->repeat.body = NO_STATEMENTS;
    block_append(structurer->arena, &loop->repeat.body, block_slice(body, 1, body.count));
}

static void tidy_select(Stmt *stmt)
{
    const Case *last = stmt->select.count > 0 ? &stmt->select.cases[stmt->select.count - 1] : NULL;

    if (last && !last->ranges && last->body.count == 0)
        stmt->select.count--;
}

void tidy_block(Structurer *structurer, Block *block)
{
    Block out = NO_STATEMENTS;

    for (int i = 0; i < block->count; i++) {
        Stmt *stmt = block->items[i];
        Block moved = NO_STATEMENTS;

        if (stmt->label && label_of(structurer, stmt->label)->references == 0)
            stmt->label = 0;
        for (int j = 0; stmt_block(stmt, j); j++)
            tidy_block(structurer, stmt_block(stmt, j));
        if (stmt->kind == STMT_IF && g_hash_table_contains(structurer->reshaped, stmt))
            moved = tidy_if(structurer, stmt);
        else if (stmt->kind == STMT_WHILE)
            tidy_while(structurer, stmt);
        else if (stmt->kind == STMT_SELECT)
            tidy_select(stmt);
        add(structurer->arena, &out, stmt);
        for (int j = 0; j < moved.count; j++)
            add(structurer->arena, &out, moved.items[j]);
    }
    *block = out;
}
