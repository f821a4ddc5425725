/* The tests that let a scan over REALs stand in for the sequential loop. docs/rounding.md says what
 * each protects against. */
#pragma once

#include "backend/simd/maps.h"

typedef struct {
    const Algebra *algebra;
    Guard tests;
    Vec *steady, *passed; /* masks: from tests that are the same in every step, and from the rest */
    Vec *largest_scale;
    Vec *exponents;
} GuardState;

GuardState guard_start(const Algebra *algebra);

/* The maps of single trips. */
void guard_trips(GuardState *guard, const Map *map);

/* Each lane has the map from the step's start to the end of its own trips. */
void guard_prefixes(GuardState *guard, const Map *prefixes, const LaneOrder *order);

void guard_results(GuardState *guard, const Point *point);

/* `stepped` is what the source's statements make of the result before `result`. */
void guard_residual(GuardState *guard, Vec *result, Vec *stepped);

/* The mask of the lanes that passed. */
Vec *guard_finish(GuardState *guard);

/* C for whether the scalar may be carried into a scan; NULL if any may. */
const char *guard_scalar(const Lowering *lowering, Guard tests, LaneType type, const char *scalar);
