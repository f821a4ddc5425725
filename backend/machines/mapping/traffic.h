/* A communication graph: what each pair of ranks exchanges. */
#pragma once

#include "support/diagnostic.h"

enum { MOST_RANKS = 1 << 22 };

typedef struct {
    int rank; /* at the other end */
    float messages;
    double bytes;
} Link;

/* The links of rank i are those from first[i] up to first[i + 1], by rising rank. Each pair of
 * ranks that talk has one link at either end, and the two are alike. */
typedef struct {
    int ranks;
    const int *first;
    const Link *links;
} Traffic;

typedef struct {
    int from;
    Link to;
} Exchange;

/* `exchanges` is of Exchange. Those between one pair, in either direction, add up. What a rank
 * sends to itself is dropped. */
Traffic *traffic_new(Arena *arena, int ranks, const GArray *exchanges);

/* The graph among the first `ranks` ranks. */
Traffic *traffic_prefix(Arena *arena, const Traffic *traffic, int ranks);

/* The link of `from` that leads to `to`; or NULL. */
const Link *traffic_link(const Traffic *traffic, int from, int to);
int link_compare(const void *a, const void *b); /* by rank */

/* Reads one METIS graph file, or the files that Open MPI's monitoring wrote for one run: `files`
 * is of SourceFile. NULL after an error. */
Traffic *traffic_read(Arena *arena, const GPtrArray *files, Diagnostics *diagnostics);

/* "ring", "grid2", "grid3" or "irregular", with a megabyte on a typical link. NULL for any other
 * name. */
Traffic *traffic_pattern(Arena *arena, const char *name, int ranks);
