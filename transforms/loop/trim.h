/* Leaving out the idle trips at both ends of a loop. */
#pragma once

#include "analysis/region.h"

/* The IF that is all of the body, if the loop can be trimmed; else NULL. */
const Stmt *trim_branch(const Region *region, const Stmt *loop);

/* Returns the loop over the trips that are left. */
Stmt *loop_trimmed(Region *region, Stmt *loop);
