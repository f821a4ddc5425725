/* Cuts a graph into parts of a limited size, with little weight between them. */
#pragma once

#include "support/arena.h"

typedef enum {
    PARTITION_BISECTION, /* METIS's recursive bisection */
    PARTITION_KWAY,      /* METIS's k-way partitioning */
    PARTITION_LAYERS,    /* parallel slices, so that no two cuts meet */
    PARTITIONERS,
} Partitioner;

const char *partitioner_name(Partitioner partitioner); /* "all" for PARTITIONERS */

/* In METIS's form. The edges of vertex v are those from first[v] up to first[v + 1]. */
typedef struct {
    int vertices;
    int *first, *neighbours, *weights;
} CutGraph;

/* Sets the part of each vertex. It uses as few parts as hold them at `capacity` each. */
void partition(CutGraph *graph, int capacity, Partitioner partitioner, int seed, int *parts);
