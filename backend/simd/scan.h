/* Recurrences in vectors. */
#pragma once

#include "backend/simd/lowering.h"

/* Lowers the recurrence's carried values for all the copies of a step, and leaves the loop if its
 * guard fails. */
void lower_scan(Lowering *lowering, const Recurrence *recurrence);

/* For a recurrence that runs as chains: what a copy's variable starts as, what the step makes of
 * it, and the scalars after the last step. Returns the lanes that passed the guard. */
Vec *chain_start(const Lowering *lowering, const Value *carried, int copy, Vec *scalar);
void chain_step(const Lowering *lowering, const Recurrence *recurrence);
Vec *chain_finish(const Lowering *lowering, const Recurrence *recurrence, Vec **results);
