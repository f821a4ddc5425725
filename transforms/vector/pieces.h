/* Sharing the trips of one loop among threads, with the same bits for any number of them. */
#pragma once

#include "transforms/vector/loop.h"

/* What stands for `loop`, which is in the region's body. `marked` is its form for one thread, and
 * `totals` that of the first pass, if there is one. Both are used up. */
Block pieces_apply(const Region *region, const Stmt *loop, Stmt *marked, Stmt *totals,
                   const VectorLoop *vector);
