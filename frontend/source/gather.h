/* Gathering the pieces of lines into statements. */
#pragma once

#include "frontend/source/reader.h"

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    bool backslash;
    StatementHandler *handle;
    void *data;

    SourceFile *file;
    const char *text; /* the file's */

    SourceStatement statement;
    int capacity;
    bool after_blank;
    GString *comments;     /* the statement's own */
    GString *waiting;      /* comments since its last line, which may be the next one's */
    bool independent;      /* a directive awaits the next statement */
    Directive *directives; /* those that await it */

    GString *literal;   /* the bytes so far of an open literal */
    char quote;         /* that which will close it, or 0 */
    int hollerith_left; /* or how many bytes it lacks */
    char closed_by;     /* the quote just seen: a second one would reopen the literal */
} Gatherer;

void gather_begin(Gatherer *gatherer);
void gather_end(Gatherer *gatherer);

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\r' || c == '\032';
}

uint32_t skip_blanks(const char *text, uint32_t start, uint32_t end);

/* These take the bytes [start, end) of the file. */
void gather_comment(Gatherer *gatherer, uint32_t start, uint32_t end);
void gather_label(Gatherer *gatherer, uint32_t start, uint32_t end);

/* Returns whether the code ends with free form's `&`. */
bool gather_code(Gatherer *gatherer, uint32_t start, uint32_t end);

/* Takes the blanks that fill a short fixed-form line. */
void gather_padding(Gatherer *gatherer, int count);

bool gather_is_in_literal(const Gatherer *gatherer);

/* Hands over the statement, if there is one, and starts the next. */
void gather_finish(Gatherer *gatherer);

/* Starts the next statement without handing this one over. */
void gather_discard(Gatherer *gatherer);
