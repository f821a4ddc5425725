/* Appends statements to a unit's body. */
#include "frontend/semantics/body.h"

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

Stmt *body_add(Body *body, Stmt *stmt)
{
    if (!body->block)
        fail(body->scope, body->statement->span, "expected CASE after SELECT CASE");
    stmt->span = body->statement->span;
    if (stmt->kind != STMT_CONTINUE)
        stmt->comments = body_take_comments(body);
    if (body->labelled)
        *body->labelled = stmt;
    body->labelled = NULL;
    block_add(body->scope->arena, body->block, stmt);
    return stmt;
}

Stmt *body_emit(Body *body, StmtKind kind)
{
    return body_add(body, stmt_new(body->scope->arena, kind, NULL));
}
