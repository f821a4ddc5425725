/* Stores to A(2*I-1) and A(2*I), which together fill whole vectors. */
#pragma once

#include "support/graph.h"
#include "transforms/vector/schedule.h"

/* Whether successive trips touch every other element of an array that is not COMPLEX. */
bool reference_alternates(const Reference *reference);

/* By how many elements `b` lies beyond `a`, if both have a stride and differ only in their first
 * subscript. */
bool reference_offset(Arena *arena, const Reference *a, const Reference *b, int64_t *offset);

/* Takes the first store of each such pair out of the order, where `edges` let it wait for the
 * second, and makes it the second's companion. */
void interleave_stores(Arena *arena, Schedule *schedule, const Graph *edges);
