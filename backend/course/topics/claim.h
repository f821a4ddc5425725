/* A dependence as a student states it, on one line and in any of the usual ways:
 *
 *     true S1 A(I) -> S2 A(I-1) distance 1
 *     RAW on A from S1 to S2, d = 1
 *     | flow | `A(I)`, line 2 | `A(I-1)`, line 3 | 1 |      */
#pragma once

#include "backend/course/exercise/mark.h"
#include "backend/course/topics/subject.h"

/* What is left out is 0 or NULL. */
typedef struct {
    int statement;
    const char *reference; /* as plain_reference spells it */
} ClaimedEnd;

typedef struct {
    Span span;
    DepKind kind;
    ClaimedEnd source, sink;
    char variable; /* in upper case */
    bool has_distance, has_direction;
    DepLevel levels[SKETCH_DEPTH];
} Claim;

/* False, having said why, if the line cannot be read. */
bool claim_read(Marking *marking, const Subject *subject, Phrase line, Claim *claim);

/* The words of a reference, run together so that `a[2i + 1]` and `A(2*I+1)` are the same. */
const char *plain_reference(Arena *arena, Phrase words);
