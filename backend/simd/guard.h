/* The tests that let a scan stand in for the sequential loop. docs/rounding.md says what
 * each protects against. */
#pragma once

#include "backend/simd/maps.h"

typedef struct {
    const Algebra *algebra;
    Guard tests;
    Vec *steady, *passed; /* masks: from tests that are the same in every step, and from the rest */
    Vec *largest_scale;
    Vec *growth; /* a bound on how much the windows so far magnify an error */
    Vec *signs;  /* with a constant scale: has a sign bit wherever that or some term has one */
    Vec *total;  /* of the values that must be finite */
    Vec *exponents;
} GuardState;

GuardState guard_start(const Algebra *algebra);

/* The maps of single trips. */
void guard_trips(GuardState *guard, const Map *map);

/* The maps that take each lane from one vector's values to the next. */
void guard_window(GuardState *guard, const Map *map);

void guard_results(GuardState *guard, const Point *point);

/* `stepped` is what the source's statements make of the result before `result`. */
void guard_residual(GuardState *guard, Vec *result, Vec *stepped);

/* The mask of the lanes that passed. `order` is that of the windows. */
Vec *guard_finish(GuardState *guard, const LaneOrder *order);

/* Leaves the loop unless all lanes passed, or the step from `carry` has no terms that could cancel
 * and fails only by growing. */
void guard_enforce(GuardState *guard, const LaneOrder *order, const Point *carry);

/* C for whether the scalar may be carried into a scan; NULL if any may. */
const char *guard_scalar(const Lowering *lowering, Guard tests, LaneType type, const char *scalar);
