/* What reports say of a vector loop. */
#pragma once

#include "transforms/remark.h"
#include "transforms/vector/loop.h"

/* Records its cures in the region, and its plan and reason in `remark`. */
void vector_remark(Region *region, Remark *remark, const Stmt *loop, const VectorLoop *vector);
