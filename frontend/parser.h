/* What the scanner, the grammar and their caller share. */
#pragma once

#include "frontend/syntax.h"

struct StatementParser {
    Diagnostics *diagnostics;
    void *scanner;

    Arena *arena;
    const SourceStatement *source;
    Statement *statement;
    guint literals_read;

    int shape;         /* the start token, until the grammar has had it */
    int fed, end;      /* the text that the scanner has yet to be given */
    int position;      /* just after the last token */
    int depth;         /* of parentheses */
    int typed_depth;   /* that at which `::` follows a type, and is no part of a range */
    int outer_context; /* the scanner's start condition outside them */
};

typedef struct {
    Syntax *first, *last;
} SyntaxList;

Syntax *syntax_new(StatementParser *parser, SyntaxKind kind, Span span, Syntax *first,
                   Syntax *second);

/* What was read as an expression before `::`, as the type that it spells. */
Syntax *syntax_as_type(StatementParser *parser, Syntax *expression);

/* Reports an error in the statement being parsed. */
void syntax_error(StatementParser *parser, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);

void *scanner_new(StatementParser *parser);
void scanner_free(void *scanner);

/* Has the scanner give `shape`, and then the tokens of the statement's text [start, end). */
void scanner_start(void *scanner, int shape, int start, int end);
