/* Improves the assignment of ranks to the elements of one level, by swapping pairs. */
#pragma once

#include "backend/machines/mapping/cluster.h"

/* The cluster down to one level, whose elements are called groups. */
typedef struct {
    const Traffic *traffic;
    int groups, siblings; /* in all, and within one element of the level above */
    int capacity;
    double bound; /* a time that cannot be beaten */

    /* A group's address has a field of bits for each level. The price between two groups goes by
     * the length of their addresses' XOR. That within a group, prices[0], is an estimate unless its
     * cores are all alike. */
    uint64_t *addresses;
    Price prices[64];
} Grouping;

Grouping *grouping_new(Arena *arena, const Cluster *cluster, const Traffic *traffic, int level,
                       double bound);

/* Sets the time of each rank, and returns the largest. */
double grouping_times(const Grouping *grouping, const int *group_of, double *times);

/* Lowers the largest time, with about `work` visits to a link. */
void refine_largest(const Grouping *grouping, int *group_of, int64_t work, GRand *random);

/* Lowers the sum of the times, and leaves the largest no larger. */
void refine_sum(const Grouping *grouping, int *group_of, int64_t work, GRand *random);
