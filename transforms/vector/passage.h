/* How the scalars that a loop carries cross from one piece of its trips to the next. */
#pragma once

#include "transforms/vector/loop.h"

enum { WORTH_THREADS = 24000 }; /* cycles of work: several times the cost of a fork and a join */

typedef enum {
    FOLDED,    /* a reduction: every piece starts afresh, and the totals are combined in order */
    TOTALLED,  /* a running sum or extremum: a first pass finds each piece's total, and so its start
                */
    GUESSED,   /* a recurrence that may forget: a thread starts from a guess, and afterwards its
                * pieces are run again from the true value until one starts with the same bits */
    LAST,      /* a result that no trip reads: that of the last piece */
    CONTESTED, /* an extremum, or what is recorded with it: see contest.h */
} Passage;

Passage passage_of(const VectorLoop *vector, const Value *carried);

/* Whether a wrong value of `carried` could make a trip store elsewhere, or fault. */
bool passage_steers(const VectorLoop *vector, const Value *carried);

bool pieces_possible(const VectorLoop *vector, const PlanOptions *options);

/* Of Symbol: the TOTALLED scalars. */
GPtrArray *pieces_totalled(Arena *arena, const VectorLoop *vector);

/* The body of the first pass: the statements that they depend on. */
Block pieces_totals_body(Arena *arena, const VectorLoop *vector);
