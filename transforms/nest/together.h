/* One parallel region around a serial loop, in place of a fork for each of its sweeps. */
#pragma once

#include "analysis/region.h"

/* Does so for each outermost loop of the region's `block`, already planned, for which that saves
 * barriers. */
void keep_threads_together(Region *region, Block block);
