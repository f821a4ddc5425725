/* A nest of loops whose trips are shared among the ranks, with its windows on distributed arrays.
 */
#pragma once

#include "backend/runtime/mpi/window.h"

typedef struct Nest Nest;
struct Nest {
    Nest *outer, *inner;
    Team all;
    const Array *home;
    Layout space; /* an axis for each loop, whose indices are the numbers of its trips from 0 */
    long first[MOST_DIMENSIONS], step[MOST_DIMENSIONS];
    bool in_turn, alone;
    Window *windows;
    int count;
    Window *last; /* that was asked for; NULL if its array is not allocated */
    Pending handed_on;
    void **memory; /* to free at its end */
    int pieces;
};

/* The one that is being described or run, and the one that has just ended. */
INTERNAL Nest *open_nest(void);
INTERNAL const Nest *ended_nest(void);

/* The place along the first loop that has the range before or after this one's; or -1. */
INTERNAL long nest_neighbour(const Nest *nest, long place, int direction);

/* Memory that lasts until the nest ends. */
INTERNAL void *nest_memory(Nest *nest, size_t bytes);
