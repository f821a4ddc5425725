/* What nearly always holds but cannot be proven, and so becomes a run-time test of the region. */
#pragma once

#include "analysis/region.h"

/* That the rows of a linearized array, A(I + (J-1)*LDA), do not overlap. And if it is all that
 * keeps a nest from threads: that a flag which turns on timers or traces is off, and that a trip
 * reads no more of a work array than it first fills. */
void assume_premises(Region *region, bool threads);
