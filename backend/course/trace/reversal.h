/* Why two orders of the same statements part ways. */
#pragma once

#include "analysis/interpreter/interpreter.h"

/* A sentence on the first two accesses to one cell, not both reads, that `reordered` makes in the
 * opposite order to `sequential`; NULL if there are none. Both are of Event. */
const char *first_reversal(Arena *arena, const GArray *sequential, const GArray *reordered);
