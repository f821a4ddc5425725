/* The answer of a transform's check. */
#pragma once

#include "support/span.h"

typedef struct {
    bool allowed;
    Span span;          /* what stands in the way */
    const char *reason; /* in the source's words, in lower case, with no full stop */
} Verdict;

Verdict allow(void);
Verdict decline(Arena *arena, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
