/* The one question that the analysis asks of integer programming: which values can a linear form
 * take where a formula holds? */
#pragma once

#include "analysis/integer/formula.h"

typedef struct {
    bool empty;              /* the formula has no integer solution */
    int64_t lowest, highest; /* INT64_MIN and INT64_MAX where there is no bound */
    bool guessed;            /* the answer cost too much, so it may be wider than the truth */
} Range;

#define EMPTY_RANGE ((Range){true, INT64_MAX, INT64_MIN, false})
#define ANY_VALUE ((Range){false, INT64_MIN, INT64_MAX, true})

typedef struct Solver Solver;
Solver *solver_new(Arena *arena);

/* The right side of an AND is taken to bear more on the answer than the left. */
Range solver_range(Solver *solver, const Formula *formula, Linear objective);

/* The same, guessing once solver_effort reaches `limit`. */
Range solver_range_until(Solver *solver, const Formula *formula, Linear objective, int64_t limit);

/* True only if it is proven that the formula has no solution. */
bool solver_refutes(Solver *solver, const Formula *formula);

/* Whether it is proven that, wherever `points` holds, some values of the primed unknowns make one
 * of the covers hold. */
bool solver_covers(Solver *solver, const Formula *points, const Formula *const *covers, int count);

/* A count of the work done so far, for budgets that need no clock. */
int64_t solver_effort(const Solver *solver);
