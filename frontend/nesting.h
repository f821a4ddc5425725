/* Gathering statements into program units. */
#pragma once

#include "frontend/syntax.h"

/* One program unit, as far as it has been read. */
typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    GPtrArray *statements; /* the unit's own; others are in the `body` of one of these */
    GPtrArray *open;       /* the statements whose bodies are being read, outermost first */
    GPtrArray *refusals;   /* what the unit uses that is not supported, each reported once */
    bool malformed;        /* a statement stood where it cannot */
    bool ended;
} Nesting;

Nesting nesting_new(Arena *arena, Diagnostics *diagnostics);
Position nesting_position(const Nesting *nesting);
void nesting_add(Nesting *nesting, Statement *statement);

/* Reports the END that the text has left out before `what`. */
void nesting_report_open(Nesting *nesting, Span where, const char *what);

bool statement_is_heading(const Statement *statement);
bool statement_is_specification(const Statement *statement);
