/* A time loop: one that repeats some sweeps over a grid, at constant distances.
 *
 * Trip J of a sweep, T steps into a round, lies on two lines. One slants back: J + lag + skew*T is
 * the same all along it, and no dependence leads to a lower such line. The other slants forth, with
 * J - lag - skew*T; if the sweeps are parallel, no dependence leads to a higher one. */
#pragma once

#include "transforms/nest/shape.h"

typedef enum { SLANT_BACK, SLANT_FORTH, SLANTS } Slant;

/* One statement of the time loop: a sweep, or something done at a single place, as a border is. */
typedef struct {
    Stmt *stmt;
    const Expr *place;   /* where it is done; NULL for a sweep, whose variable says */
    int64_t lag[SLANTS]; /* behind the first */
} Sweep;

typedef struct {
    const Stmt *time;
    GArray *sweeps;
    int64_t skew[SLANTS]; /* how far each step lags behind the one before */
} Wavefront;

Verdict wavefront_check(const Region *region, const Stmt *time, Wavefront *wavefront);
