/* The running values of a recurrence, for all the trips of a step. */
#pragma once

#include "backend/simd/lowering.h"

/* Lowers the recurrence's carried values and what follows them, and leaves the loop if its guard
 * fails. */
void lower_scan(Lowering *lowering, const Recurrence *recurrence);
