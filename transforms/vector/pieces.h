/* Sharing the trips of one loop among threads, with the same bits for any number of them. */
#pragma once

#include "transforms/planner/planner.h"
#include "transforms/vector/loop.h"

bool pieces_possible(const Planner *planner, const VectorLoop *vector);

/* Of Symbol: the running values whose start in each piece takes a pass of its own to find. */
GPtrArray *pieces_totalled(Arena *arena, const VectorLoop *vector);

/* The body of that pass: the statements that they depend on. */
Block pieces_totals_body(Arena *arena, const VectorLoop *vector);

/* What stands for `loop`, which is in the region's body. `marked` is its form for one thread, and
 * `totals` that of the first pass, if there is one. Both are used up. */
Block pieces_apply(const Planner *planner, const Stmt *loop, Stmt *marked, Stmt *totals,
                   const VectorLoop *vector);
