/* Work arrays: those whose elements are written before they are read. */
#pragma once

#include "analysis/region.h"

typedef enum {
    PRIVACY_NONE,
    PRIVACY_SCRATCH,   /* no trip reads an element that it has not written first */
    PRIVACY_REWRITTEN, /* and every trip writes the same ones, so the last leaves the last values */
} Privacy;

/* Whether each trip of a DO loop of the region could have its own copy of the array. Every access
 * then names the array, so that renaming it is enough. */
Privacy array_privacy(const Region *region, const Stmt *loop, const Symbol *array);

/* Whether `block` may read an element that it has not written first. If `point`, a statement of the
 * block, is not NULL, writes up to the end of that statement do not count for reads after it. */
bool array_is_exposed(Facts *facts, const Unit *unit, Block block, const Stmt *point,
                      const Symbol *array);
