/* The answer of a transform's check. */
#pragma once

#include "analysis/dependence.h"

/* The dependences behind a refusal; all NULL if it has another cause. */
typedef struct {
    const Symbol *variable;
    const Dependence *dependence; /* where one edge is to blame */
    const Region *trial;          /* where that edge is one of a rewrite that the check tried */
} Blame;

typedef struct {
    bool allowed;
    Span span;          /* what stands in the way */
    const char *reason; /* in the source's words, in lower case, with no full stop */
    Blame blame;
} Verdict;

Verdict allow(void);
Verdict decline(Arena *arena, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The refusal, with what it blames. */
Verdict blame_dependence(const Dependence *dependence, Verdict refusal);
Verdict blame_variable(const Symbol *variable, Verdict refusal);
