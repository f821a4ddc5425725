/* One step of a vector loop, and the state that goes from step to step. */
#pragma once

#include "backend/simd/lowering.h"

/* `trips` is C for how many lanes hold a trip, or NULL for all. */
void lower_step(Lowering *lowering, int copies, const char *trips);

/* Carried scalars go into vector variables. */
void lower_entry(Lowering *lowering);

/* Leaves each reduction with one accumulator. */
void lower_narrowing(Lowering *lowering);

/* They go back into scalars. If one fails its last test, none does, and `retry` is run: a statement
 * that hands all the trips to the scalar loop. */
void lower_exit(Lowering *lowering, const char *retry);
