/* The ways to speed up a nest, which the planner tries in turn. Each either succeeds, having
 * planned all the loops within, or returns false and leaves the region as it was. */
#pragma once

#include "transforms/nest/product.h"
#include "transforms/nest/work.h"
#include "transforms/planner/nest.h"

enum { FORK_CYCLES = 12000 }; /* the work that repays a fork and a join, which take about 4000 */
enum {
    LEAST_TRIPS = 4
}; /* of a loop with constant bounds, for any strategy to be worth its code */

/* Where a loop stands. */
typedef struct {
    const Planner *planner;
    bool threads;   /* it may be shared among threads */
    bool in_tile;   /* its bounds, or those of a loop around it, depend on the number of threads */
    bool blocked;   /* it lies in a strip of a triangle, which is blocked no further */
    bool reordered; /* the loops around and within it have their final order */
    bool jammed;    /* it is, or lies in, a loop that was unrolled and jammed */
    bool left_over; /* from jamming: it has the last few trips */
    Work company; /* of the heaviest sweep in the serial loop around it, or beside it; or nothing */
    Gain *gain;
} Setting;

typedef bool Strategy(Setting setting, Stmt *loop);

Strategy try_threads;                                  /* threads.c */
Strategy try_time_tiles, try_waves;                    /* wavefronts.c */
Strategy try_register_tiles;                           /* registers.c */
Strategy try_jam;                                      /* jam.c */
Strategy try_outer_vectors;                            /* outer.c */
Strategy try_reordering, try_fusion, try_taking_turns; /* locality.c */

/* Whether the nest, as it stands, is a product that register tiles can take. */
bool fits_register_tiles(const Planner *planner, const Stmt *nest, Product *product);

void plan_loops(Setting setting, Block block);

/* Plans what `enclosure`, from region_enclose, holds and takes the enclosure away. */
void plan_enclosed(Setting setting, Stmt *enclosure);

/* Vectorizes an innermost loop, with its cures, if that pays. */
bool plan_innermost(Setting setting, Stmt *loop);

/* Whether that would pay; nothing is changed. */
bool inner_gains(Setting setting, Stmt *inner);

/* Takes in what was gained within a loop that threads share. */
void gain_include(Gain *gain, Gain within);

/* What keeps an outer loop off threads. */
Verdict why_serial(Setting setting, const Stmt *loop);

/* The lanes of a vector of what the loop computes; 1 without vectors. */
int vector_lanes(const Planner *planner, const Stmt *loop);
