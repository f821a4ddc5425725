/* A short cut past isl for the small systems that most loops give. */
#pragma once

#include "analysis/integer/solver.h"

/* The exact range of `objective` where all the constraints hold, none of which is an AND or an OR.
 * False if the short cut does not apply. */
bool shadow_range(const Formula *const *constraints, int count, Linear objective, Range *range);
