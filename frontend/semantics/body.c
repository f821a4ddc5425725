/* Appends statements to a unit's body. */
#include "frontend/semantics/body.h"

#include "frontend/semantics/array/block.h"
#include "frontend/walk.h"

#include <string.h>

void body_add_comments(Body *body, const char *comments)
{
    if (!comments)
        return;
    if (body->comments->len > 0)
        g_string_append_c(body->comments, '\n');
    g_string_append(body->comments, comments);
}

const char *body_take_comments(Body *body)
{
    GString *waiting = body->comments;
    char *text =
        waiting->len > 0 ? arena_strndup(body->scope->arena, waiting->str, waiting->len) : NULL;

    g_string_truncate(waiting, 0);
    return text;
}

static Stmt *body_add(Body *body, Stmt *stmt)
{
    if (!body->block)
        fail(body->scope, body->statement->span, "expected CASE after SELECT CASE");
    if (stmt->kind != STMT_DO || !stmt->span.file)
        stmt->span = body->statement->span;
    if (stmt->kind != STMT_CONTINUE && body->comments->len > 0) {
        body_add_comments(body, stmt->comments);
        stmt->comments = body_take_comments(body);
    }
    if (!body->first_block) {
        body->first_block = body->block;
        body->first_index = body->block->count;
    }
    block_add(body->scope->arena, body->block, stmt);
    return stmt;
}

void body_settle(Body *body)
{
    Block hoisted = body->scope->hoisted, *block = body->first_block;

    if (block && hoisted.count > 0) {
        int own = block->count - body->first_index;

        block_append(body->scope->arena, block, hoisted);
        Stmt **first = block->items + body->first_index;

        hoisted.items[0]->comments = first[0]->comments;
        first[0]->comments = NULL;
        memmove(first + hoisted.count, first, own * sizeof *first);
        memcpy(first, hoisted.items, hoisted.count * sizeof *first);
    }
    if (block) {
        block_append(body->scope->arena, block, body->scope->released);
        Block made = block_slice(*block, body->first_index, block->count);

        block_locate(made, body->statement->span);
        if (body->labelled)
            *body->labelled = made.items[0];
    }
    body->scope->hoisted = body->scope->released = NO_STATEMENTS;
    body->first_block = NULL;
    body->labelled = NULL;
}

Stmt *body_emit(Body *body, StmtKind kind)
{
    return body_add(body, stmt_new(body->scope->arena, kind, NULL));
}

void body_add_all(Body *body, Block block)
{
    for (int i = 0; i < block.count; i++)
        body_add(body, block.items[i]);
}
