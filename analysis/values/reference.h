/* Where the loads and stores of a value graph go. */
#pragma once

#include "analysis/values/value.h"

/* Whether every subscript but the first stays the same from trip to trip, and the first counts
 * adjacent elements. */
bool reference_keeps_column(const Reference *reference);

/* The element that it touches so many trips after the present one. For a subscript that varies
 * irregularly, that has the index from which offsets count. */
const Expr *reference_element(Arena *arena, const Reference *reference, int trip);

/* That index. */
int64_t index_origin(const Symbol *array, int dimension);
