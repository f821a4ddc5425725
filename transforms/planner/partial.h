/* Vectorizing the part of a loop that allows it. */
#pragma once

#include "transforms/planner/inner.h"

/* Plans one loop as a whole, or returns false and leaves it as it was. */
typedef bool WholePlanner(const Planner *planner, Stmt *loop);

/* Distributes the loop into vector and scalar loops if that pays; else leaves it as it was. */
bool plan_in_parts(const Planner *planner, Stmt *loop, WholePlanner *plan_whole);
