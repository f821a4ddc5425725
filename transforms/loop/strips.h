/* Distribution within strips, for a loop of which only a part can run in vectors. */
#pragma once

#include "analysis/region.h"

enum { STRIP_TRIPS = 128 };

/* The group of each statement of the body, numbered in an order that keeps every dependence. */
typedef struct {
    int count;
    const int *of_statement;
    const bool *feeds; /* by rows: whether a group depends directly on an earlier one */
} Groups;

/* The smallest groups: the cycles of dependences, but for those through private scalars. The loop
 * must be plain. */
Groups strip_groups(const Region *region, const Stmt *loop);

/* Returns the loop of each group, of Stmt. The loop's step must be 1 or -1. */
GPtrArray *distribute_in_strips(Region *region, Stmt *loop, Groups groups);
