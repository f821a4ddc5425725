/* References such as X(1,I), X(2,I) and X(3,I), or A(2*I-1) and A(2*I). Each has a short constant
 * stride, its period, so it is moved in whole vectors, whose lanes are then shuffled. */
#pragma once

#include "support/graph.h"
#include "transforms/vector/schedule.h"

enum { LONGEST_PERIOD = 4 };

/* The period, in elements; 0 if it has none, or if vectors of so few lanes would not gain. */
int reference_period(const Reference *reference, int lanes);

/* By how many elements `b` lies beyond `a`, if both have a stride and differ only in their first
 * subscript. */
bool reference_offset(Arena *arena, const Reference *a, const Reference *b, int64_t *offset);

/* Finds the stores that together fill whole vectors. Where `edges` let the others wait for the last
 * of them, it takes those out of the order, and makes them all the last one's companions. */
void interleave_stores(Arena *arena, Schedule *schedule, const Graph *edges, int lanes);
