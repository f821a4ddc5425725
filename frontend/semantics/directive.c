/* The words, names and lists of a directive. */
#include "frontend/semantics/directive.h"

#include "frontend/classify.h"

static const SourceStatement *source_of(const Cursor *cursor)
{
    return &cursor->directive->source;
}

char cursor_peek(const Cursor *cursor)
{
    return source_of(cursor)->text[cursor->at];
}

bool cursor_at_end(const Cursor *cursor)
{
    return cursor_peek(cursor) == '\0';
}

Span cursor_span(const Cursor *cursor)
{
    return source_span(source_of(cursor), cursor->at, cursor->at + 1);
}

bool cursor_accept(Cursor *cursor, const char *text)
{
    int at = cursor->at;

    for (; *text; text++)
        if (*text != ' ' && *text != source_of(cursor)->text[at++])
            return false;
    cursor->at = at;
    return true;
}

void cursor_expect(Cursor *cursor, const char *text)
{
    if (!cursor_accept(cursor, text))
        fail(cursor->scope, cursor_span(cursor), "expected '%s' in this directive", text);
}

void cursor_expect_end(const Cursor *cursor)
{
    if (!cursor_at_end(cursor))
        fail(cursor->scope, cursor_span(cursor), "expected the end of the directive here");
}

Syntax *cursor_name(Cursor *cursor)
{
    const SourceStatement *source = source_of(cursor);
    int start = cursor->at, end = start + name_length(source->text + start);
    Syntax *name = NEW(cursor->scope->scratch, Syntax);

    if (end == start)
        fail(cursor->scope, cursor_span(cursor), "expected a name in this directive");
    do
        cursor->at++;
    while (cursor->at < end && !source->places[cursor->at].after_blank);
    name->kind = SYNTAX_NAME;
    name->span = source_span(source, start, cursor->at);
    name->text = arena_strndup(cursor->scope->scratch, source->text + start, cursor->at - start);
    return name;
}

Syntax *cursor_arguments(Cursor *cursor)
{
    Scope *scope = cursor->scope;
    Span opening = cursor_span(cursor);
    int start = cursor->at;

    cursor_expect(cursor, "(");
    for (int depth = 1; depth > 0; cursor->at++) {
        if (cursor_at_end(cursor))
            fail(scope, opening, "this '(' is never closed");
        depth += (cursor_peek(cursor) == '(') - (cursor_peek(cursor) == ')');
    }
    Syntax *list =
        parse_arguments(scope->scratch, scope->diagnostics, source_of(cursor), start, cursor->at);

    if (!list)
        abandon(scope);
    return list;
}
