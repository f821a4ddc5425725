/* Run-time tests that elements with different subscripts are different elements. */
#pragma once

#include "transforms/guard/range.h"

/* Adds to `tests` what keeps the columns apart in each array that the region writes. An array for
 * which no test will do is listed as overrun, so that the analysis compares its addresses. */
void columns_test(Region *region, Ranges *ranges, const Control *control, GPtrArray *tests);
