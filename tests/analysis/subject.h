/* The loop that a test of the analysis asks about. */
#pragma once

#include "analysis/region.h"
#include "tests/harness.h"

/* The region of the first outermost DO loop of the unit. If the loop stands in an IF, the region
 * takes the condition as its test. */
Region *region_of_first_loop(Arena *arena, Facts *facts, Unit *unit);

/* The same for the first unit of free-form text, which is a fragment unless it has an END. */
Region *region_of_text(const Test *test, const char *text);
