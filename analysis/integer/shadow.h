/* A short cut past isl for the small systems that most loops give. */
#pragma once

#include "analysis/integer/solver.h"

/* The range of `objective` where all the constraints hold, none of which is an AND or an OR. It is
 * `guessed` if the short cut gives only an outer bound. */
Range shadow_range(const Formula *const *constraints, int count, Linear objective);
