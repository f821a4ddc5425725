/* What reports say of a vector loop. */
#pragma once

#include "transforms/planner/planner.h"
#include "transforms/vector/loop.h"

/* Records its cures in the region, and its plan and reason in the remark of `loop`. */
void vector_remark(const Planner *planner, const Stmt *loop, const VectorLoop *vector);
