/* Gathering the lines of `!HPF$` and `!$OMP` directives. */
#pragma once

#include "frontend/source/gather.h"

typedef struct {
    Gatherer *statements; /* whose next statement gets the directives */
    Gatherer gatherer;
    Sentinel sentinel; /* of the open directive */
    bool continued;    /* its last line ended with `&` */
} DirectiveReader;

void directives_begin(DirectiveReader *reader, Gatherer *statements);
void directives_end(DirectiveReader *reader);

/* Takes a comment line if it is a directive of this dialect. `start` is just after the comment's
 * marker, and `card_end` where fixed form cuts a line whose marker is in column 1; else it is 0. */
void directives_take_line(DirectiveReader *reader, const Dialect *dialect, uint32_t start,
                          uint32_t end, uint32_t card_end);

/* Closes the open directive, if there is one. */
void directives_finish(DirectiveReader *reader);
