/* The loops that carry out a sweep. */
#pragma once

#include "frontend/semantics/array/block.h"
#include "frontend/semantics/array/sweep.h"

/* `body` within a loop for each dimension, the first innermost. A dimension whose extent is NULL
 * gets none. */
Block sweep_nest(Scope *scope, const Sweep *sweep, Block body, Span span);

/* The same, where dimension D runs backward if bit D of `backward` is set. */
Block sweep_nest_directed(Scope *scope, const Sweep *sweep, unsigned backward, Block body,
                          Span span);

/* The same as implied DOs around I/O items, a list of Expr. The rank must not be 0. */
const Expr *sweep_implied_do(Scope *scope, const Sweep *sweep, const GPtrArray *items, Span span);
const Expr *implied_do_expr(Scope *scope, const Loop *loop, int count, const Expr *const *items);

/* MERGE, or one of the two values if the condition is constant or they are equal. Where the
 * condition is `index <= bound` or `index > bound`, the loop over that index is cut at the bound
 * instead, so `usual` should be what most elements take. */
const Expr *chosen(Scope *scope, const Expr *condition, const Expr *usual, const Expr *otherwise);

Loop loop_reversed(Scope *scope, Loop loop);
