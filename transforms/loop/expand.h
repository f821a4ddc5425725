/* The parts of scalar expansion that other transforms use. */
#pragma once

#include "analysis/region.h"

/* Of Symbol: the scalars that carry nothing from trip to trip, and whose last value is either not
 * needed or set by the last trip. */
GPtrArray *expandable_scalars(const Region *region, const Stmt *loop);

/* The loop around `body`, in which each of `variables` has gained the DO variable as a subscript,
 * and the statements that restore their last values. */
Block loop_expanded(const Region *region, const Stmt *loop, Block body, const GPtrArray *variables);
