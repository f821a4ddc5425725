/* Fusing the neighbouring sweeps of a region. */
#pragma once

#include "transforms/planner/planner.h"

/* Fuses them wherever the result is as parallel as they were, and makes scalars of the work arrays
 * that then hold a value for one trip only. Returns how many of the region's outermost loops the
 * first now stands for. */
int planner_fuse(const Planner *planner);
