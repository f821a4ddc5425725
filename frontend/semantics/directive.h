/* Reading the text of a directive from left to right. What stands in parentheses goes through the
 * grammar of statements. These fail as `fail` does. */
#pragma once

#include "frontend/semantics/scope.h"

typedef struct {
    Scope *scope;
    const Directive *directive;
    int at; /* in its text */
} Cursor;

bool cursor_at_end(const Cursor *cursor);
char cursor_peek(const Cursor *cursor);
Span cursor_span(const Cursor *cursor); /* of the next character */

/* Moves past `text`, in upper case, if it comes next. Blanks in `text` mean nothing. */
bool cursor_accept(Cursor *cursor, const char *text);
void cursor_expect(Cursor *cursor, const char *text);
void cursor_expect_end(const Cursor *cursor);

Syntax *cursor_name(Cursor *cursor);

/* The list in the parentheses that come next, as of a call's arguments. */
Syntax *cursor_arguments(Cursor *cursor);
