/* Work arrays: those whose elements are written before they are read. */
#pragma once

#include "analysis/region.h"

/* Whether each trip of a DO loop of the region could have its own copy of the array, since none
 * reads an element that it has not written first. Every access then names the array, so that
 * renaming it is enough. */
bool array_is_private(const Region *region, const Stmt *loop, const Symbol *array);

/* Whether it is private and every trip writes the same elements, so that the last trip leaves the
 * last values. */
bool array_is_rewritten(const Region *region, const Stmt *loop, const Symbol *array);

/* Whether `block` may read an element that it has not written first. If `point`, a statement of the
 * block, is not NULL, writes up to the end of that statement do not count for reads after it. */
bool array_is_exposed(Facts *facts, const Unit *unit, Block block, const Stmt *point,
                      const Symbol *array);
