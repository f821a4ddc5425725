/* Liveness of variables: may the value that one holds still be read? */
#pragma once

#include "analysis/region.h"

/* After `stmt`, which lies in the region's body, by the region itself or by what follows it.
 * NULL asks about the end of the whole region. */
bool live_after(const Region *region, const Stmt *stmt, const Symbol *variable);

/* Whether `block` may read the scalar before it has assigned it. */
bool read_before_written(Block block, const Symbol *scalar);

/* Whether every path to the end of `block`, or out of it, assigns the scalar. */
bool always_written(Block block, const Symbol *scalar);

/* gfortran makes local arrays of more bytes static. */
enum { LARGEST_ON_STACK = 1 << 16 };

/* Whether a local may be read before the unit has written it, and so could see what an earlier
 * call left. For an array this errs towards true. */
bool live_on_entry(Facts *facts, const Unit *unit, const Symbol *local);
