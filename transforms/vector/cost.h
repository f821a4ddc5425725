/* The cost model of a single loop. */
#pragma once

#include "transforms/vector/loop.h"

/* Estimated cycles of one trip: in the scalar loop, and in vectors. */
double scalar_cycles(const VectorLoop *loop);
double vector_cycles(const VectorLoop *loop, const PlanOptions *options);
