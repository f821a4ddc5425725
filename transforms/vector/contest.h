/* Threads for an extremum with its index: IF (R > BEST) THEN; BEST = R; WHERE = I; END IF.
 *
 * Every piece starts from the values before the loop. Then, in order, a piece whose extremum is
 * better than the best so far hands on all its values, and one whose extremum is worse hands on
 * none. A tie is settled by running the piece again, and so is all that follows a NaN. */
#pragma once

#include "analysis/values/recurrence.h"

typedef struct {
    const Symbol *best;
    Operator beats;     /* OP_GT or OP_LT */
    GPtrArray *scalars; /* of Symbol: the extremum, and those that are set with it */
} Contest;

/* `recurrences` are those of the whole loop, and `settled` is its trip without the one assignment
 * `record`. NULL unless the loop does nothing but look for an extremum. */
const Contest *contest_of(const GPtrArray *recurrences, const Trip *settled, const Stmt *record);

/* Has `loop` set the LOGICAL `spoilt` whenever its extremum becomes a NaN. */
void contest_watch(Arena *arena, const Contest *contest, Stmt *loop, const Symbol *spoilt);
