/* Time tiling: a loop that repeats some sweeps over a grid runs several of its steps on one part of
 * the grid before it moves on, and threads follow one another across the grid with later steps. */
#pragma once

#include "transforms/nest/shape.h"
#include "transforms/target.h"

/* One statement of the time loop: a sweep, or something done at a single place, as a border is. */
typedef struct {
    Stmt *stmt;
    const Expr *place; /* where it is done; NULL for a sweep, whose variable says */
    int64_t lag;       /* behind the first */
} Sweep;

typedef struct {
    const Stmt *time;
    GArray *sweeps;
    int64_t skew; /* how far each step lags behind the one before */
} Wavefront;

Verdict wavefront_check(const Region *region, const Stmt *time, Wavefront *wavefront);

/* Runs all the steps on one tile of that width after another, on one thread. */
void wavefront_apply(Region *region, const Wavefront *wavefront, int width);

/* The same in two calls, with sizes that suit the caches, and with threads. */
typedef struct Tiling Tiling;

/* `points` is the number of grid points that the largest sweep visits, as a REAL. */
Tiling *wavefront_begin(Region *region, const Wavefront *wavefront, const Target *target,
                        const Expr *points);

/* The loop over the steps of one tile, whose body is planned between the two calls. */
const Stmt *wavefront_step(const Tiling *tiling);

/* `pipelined` says when threads pay; NULL if never. With `spread`, the sweeps share themselves
 * among threads, and are left whole where there are too few steps for all the threads. */
void wavefront_finish(Tiling *tiling, const Expr *pipelined, bool spread);
