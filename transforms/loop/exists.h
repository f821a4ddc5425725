/* Whether an element may be loaded although the source might not. */
#pragma once

#include "analysis/region.h"

/* Just before `stmt`, which lies in the region: the element is within constant bounds, or has been
 * accessed on the way there. */
bool element_exists(const Region *region, const Stmt *stmt, const Expr *element);
