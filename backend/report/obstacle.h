/* The dependences behind a refusal, in the terms of a listing. */
#pragma once

#include "analysis/witness.h"
#include "backend/report/listing.h"

typedef struct {
    /* Of Dependence: the one that is blamed, and then those that lead from its sink's statement
     * back to its source's, if any do. Empty if the listing has none to blame. */
    GPtrArray *path;
    bool closed;            /* the path is a cycle */
    const Witness *witness; /* of the first; may be NULL */
} Obstacle;

/* `loop` is or lies in the listing's. The blame may come from any rewriting of that loop. */
Obstacle obstacle_of(const Listing *listing, const Stmt *loop, Blame blame);

/* "true dependence from V(I) to V(I-1), distance (1): proven; a value flows" */
const char *obstacle_edge_text(const Listing *listing, const Dependence *dep);
