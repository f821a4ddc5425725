/* Mappings: the core of each rank. There must be no more ranks than cores. */
#pragma once

#include "backend/machines/mapping/cluster.h"
#include "backend/machines/mapping/partition.h"

typedef struct {
    Partitioner partitioner; /* PARTITIONERS tries each */
    double effort;           /* scales the search; 0 partitions once and refines nothing */
} MapMethod;

/* The same arguments give the same mapping. */
int *map_hierarchically(Arena *arena, const Cluster *cluster, const Traffic *traffic,
                        MapMethod method);

/* Rank i on core i. */
int *map_linearly(Arena *arena, int ranks);

/* The ranks are dealt to the nodes in turn. */
int *map_round_robin(Arena *arena, const Cluster *cluster, int ranks);
