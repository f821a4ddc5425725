/* What `doall map` prints and draws. */
#pragma once

#include "backend/machines/mapping/mapping.h"

enum { PLACED_BY_MAP, PLACED_LINEARLY, PLACED_ROUND_ROBIN, PLACINGS };

/* A mapping, beside the two that a launcher would choose. */
typedef struct {
    const Cluster *cluster;
    const Traffic *traffic;
    const int *cores;
    Score scores[PLACINGS];
    double bound;
} Comparison;

Comparison *comparison_new(Arena *arena, const Cluster *cluster, const Traffic *traffic,
                           const int *cores);
int nodes_used(const Comparison *comparison); /* up to the last that has a rank */
const char *placing_name(int placing);

void comparison_text(Arena *arena, const Comparison *comparison, GString *out);
void comparison_json(const Comparison *comparison, GString *out);
void comparison_svg(Arena *arena, const Comparison *comparison, GString *out);

/* Three figures and a prefix: "1.25 ms". */
const char *quantity_text(Arena *arena, double value, const char *unit);

/* "2 racks of 4 nodes of 8 cores" */
const char *cluster_text(Arena *arena, const Cluster *cluster);
