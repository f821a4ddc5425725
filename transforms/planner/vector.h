/* Deciding whether and how one loop runs in vectors.
 *
 * The loop may hold assignments to INTEGER, REAL and LOGICAL scalars and elements, IFs, CYCLE,
 * elemental intrinsics, and inner DO loops whose bounds are the same in every lane. Scalars may be
 * private (live afterwards or not, assigned under conditions or not) or carried from trip to trip:
 * delayed values, reductions, scans, counters that pack or unpack. Arrays may be read and written
 * at any stride and through any index; their dependences need only leave some order of the loads
 * and stores, and distances that are known only at run time are tested then. A recurrence through
 * an array has to be moved into scalars first. A trip that takes an EXIT, or finds a new extremum
 * and its index, is left to the scalar loop. */
#pragma once

#include "transforms/planner/planner.h"
#include "transforms/vector/shape.h"
#include "transforms/verdict.h"

typedef struct {
    Verdict verdict;
    double gain; /* the estimated speed-up, with threads if they are wished for; it pays above 1 */
    bool scan;   /* it carries a reduction or a scan */
    const VectorLoop *loop;
} VectorChoice;

/* Changes nothing. */
VectorChoice vector_check(const Planner *planner, const Stmt *loop, VectorWish wish);

/* Replaces the loop by its marked form, to be rewritten no further, and fills in its remark. */
void vector_apply(const Planner *planner, Stmt *loop, VectorChoice choice);
