/* Planning a nest of loops: threads, the order of its loops, its tiles, and its vectors. */
#pragma once

#include "transforms/planner/planner.h"

/* What planning has achieved. */
typedef struct {
    bool inner;     /* an innermost loop was made faster */
    bool outer;     /* an outer loop was threaded, vectorized or restructured */
    bool missed;    /* an innermost loop was left as it was */
    double speedup; /* about how much faster than scalar code the best part runs on one thread */
    double setup;   /* the scalar cycles of work below which its buffers and tiles do not pay */
} Gain;

/* Plans every loop within `block`, which is part of the region. `threads` says that no loop around
 * it is threaded and that one within may be. */
Gain planner_block(const Planner *planner, Block block, bool threads);
