/* Time tiling: several steps of a time loop run on one part of the grid before it moves on. */
#pragma once

#include "transforms/nest/sweeps.h"
#include "transforms/target.h"

/* Runs all the steps on one tile of that width after another, on one thread. */
void wavefront_apply(Region *region, const Wavefront *wavefront, int width);

/* The same in two calls, with sizes that suit the caches, and with threads. */
typedef struct Tiling Tiling;

typedef enum {
    THREADS_NONE,
    THREADS_IN_TURN,     /* they follow one another across the grid, with later steps */
    THREADS_SIDE_BY_SIDE /* each keeps to its part of the grid; the sweeps must be parallel */
} TileThreads;

/* `points` is the number of grid points that the largest sweep visits, as a REAL. */
Tiling *wavefront_begin(Region *region, const Wavefront *wavefront, const Target *target,
                        const Expr *points, TileThreads threads);

/* The sweeps of one step in one tile, which are planned between the two calls. */
Block wavefront_step(const Tiling *tiling);

/* `worthwhile` says when threads pay. */
void wavefront_finish(Tiling *tiling, const Expr *worthwhile);
