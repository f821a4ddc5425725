/* Outlining: statements become a helper, which the C shows as a function of its own. */
#pragma once

#include "analysis/region.h"

/* Works out how each variable reaches `body`, which stands, or is about to stand, in the place of
 * `place`: a statement of the region, or NULL for the whole of it. Scalars that it assigns are
 * results if they are live after `place` or listed in `wanted`, which may be NULL. */
Helper *outline(const Region *region, const Stmt *place, Block body, const GPtrArray *wanted,
                const char *name, const char *comment);

/* A statement that runs the helper. */
Stmt *outline_call(Arena *arena, const Stmt *from, Helper *helper);

/* The unit, the helper's role and the loop's line: `dgemm_loop_290`. */
const char *outline_name(const Region *region, const Stmt *loop, const char *role);
