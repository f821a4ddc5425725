/* Telling which statement a text is. */
#pragma once

#include "frontend/syntax.h"

typedef struct {
    StatementKind kind;
    const char *keyword;
    int shape;           /* the grammar's start token; 0 for a statement that it does not parse */
    const char *refusal; /* as in Statement */
    int start, end; /* the text to parse; the action of an IF, WHERE or FORALL starts at `end` */
} Classification;

/* The length of the name that `text` starts with, or 0. */
int name_length(const char *text);

/* Classifies the text from `start` on, whose parentheses must balance. */
Classification classify(const SourceStatement *source, int start, Position position);
