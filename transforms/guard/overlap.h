/* Run-time tests that the arguments which a nest touches do not overlap. */
#pragma once

#include "transforms/guard/range.h"
#include "transforms/verdict.h"

typedef struct {
    Verdict verdict;   /* declined if some variable's reach cannot be bounded */
    GPtrArray *first;  /* of LOGICAL Expr: the tests without which the passes could fault */
    Block passes;      /* to be run before the other tests: they find the ranges of index arrays */
    GPtrArray *tests;  /* of LOGICAL Expr */
    guint comparisons; /* that they make, as a measure of their cost */
} Overlap;

/* The tests under which the variables of the region's body are as distinct as their names, and
 * the elements that it writes as distinct as their subscripts. */
Overlap overlap_tests(Region *region);
