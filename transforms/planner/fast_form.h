/* From a planned region to the statements that stand for its loop. */
#pragma once

#include "transforms/guard/overlap.h"
#include "transforms/nest/work.h"
#include "transforms/planner/planner.h"

/* IF (the nest is large enough and the tests hold) the region's body as a helper, ELSE the plain
 * loop. `work` and `overlap` are those of the region before it was planned, and `setup` is its
 * Gain's. Declines, and leaves `result` alone, if the fast form would never run. */
Verdict fast_form(const Planner *planner, Work work, double setup, Overlap overlap, Block *result);
