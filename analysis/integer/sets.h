/* Formulas as isl's sets of integer points. Each question has a budget, and the safe answer is
 * given when that runs out. */
#pragma once

#include "analysis/integer/solver.h"

#include <isl/ctx.h>

/* It lives as long as the arena. */
isl_ctx *sets_context(Arena *arena);

Range sets_range(isl_ctx *isl, const Formula *const *constraints, int count, Linear objective);

/* See solver_covers. */
bool sets_cover(isl_ctx *isl, const Formula *points, const Formula *const *covers, int count);
