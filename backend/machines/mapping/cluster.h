/* A hierarchical cluster, and the time that ranks spend on it under Hockney's model. */
#pragma once

#include "backend/machines/mapping/traffic.h"

enum { MOST_LEVELS = 12 };

/* Each element of the level above holds `count` of this one, and two cores that part here talk at
 * this speed. */
typedef struct {
    int count;
    double bandwidth; /* bytes per second */
    double latency;   /* seconds per message */
    int cores;        /* in one element */
    const char *name; /* of an element: "rack" */
} Level;

/* Cores are numbered depth first. */
typedef struct {
    int depth;
    Level levels[MOST_LEVELS]; /* from the top down */
    int cores;
    int node_cores;       /* how many share a host name */
    const char *topology; /* the file that hwloc read; or NULL */
} Cluster;

/* Reads a SPEC such as "2:4e9:2e-6,4:8e9,hwloc". Returns NULL and sets `*fault` if it is wrong. */
Cluster *cluster_parse(Arena *arena, const char *spec, const char **fault);

typedef struct {
    double per_byte, per_message;
} Price;

static inline Price level_price(const Level *level)
{
    return (Price){1 / level->bandwidth, level->latency};
}

/* Hockney's model. */
static inline double link_time(const Link *link, Price price)
{
    return link->bytes * price.per_byte + link->messages * price.per_message;
}

/* The seconds that `rank` spends on its links, given the core of each rank. */
double rank_time(const Cluster *cluster, const Traffic *traffic, const int *cores, int rank);

typedef struct {
    double time; /* the objective: that of the slowest rank */
    double mean;
    int slowest;
    double bytes[MOST_LEVELS]; /* that cross each level */
} Score;

Score mapping_score(const Cluster *cluster, const Traffic *traffic, const int *cores);

/* No mapping has a lower time: some rank needs this with its heaviest partners nearest. */
double mapping_bound(const Cluster *cluster, const Traffic *traffic);
