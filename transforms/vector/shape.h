/* How many vectors a step has, and what takes the trips at either end. */
#pragma once

#include "transforms/planner/vector.h"
#include "transforms/vector/loop.h"

void vector_choose_shape(VectorLoop *vector, const Target *target, VectorWish wish);

/* The rest of the shape, once the loop has its schedule. */
void vector_choose_tail(VectorLoop *vector, VectorWish wish);
