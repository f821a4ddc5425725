/* Planning an innermost loop: the cures that make it a vector loop. */
#pragma once

#include "transforms/planner/vector.h"

/* Brings the region's body to the form that analysis sees through: calls inlined, unrolled loops
 * rolled up, induction variables and invariant scalars substituted, strides tested. */
void planner_prepare(const Planner *planner);

/* Cures the loop as far as pays and vectorizes what it can. If that is nothing, returns false and
 * leaves the loop as it was, with the reason in its remark. */
bool planner_inner_loop(const Planner *planner, Stmt *loop, VectorWish wish);
