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
const char *placing_name(int placing);

void comparison_text(Arena *arena, const Comparison *comparison, GString *out);
void comparison_json(const Comparison *comparison, GString *out);
void comparison_svg(Arena *arena, const Comparison *comparison, GString *out);

/* `hosts` names the nodes in order, as many as nodes_used. */
int nodes_used(const Comparison *comparison);
void write_rankfile(const Comparison *comparison, const GPtrArray *hosts, GString *out);
void write_slurm_hosts(const Comparison *comparison, const GPtrArray *hosts, GString *out);

/* Three figures and a prefix: "1.25 ms". */
const char *quantity_text(Arena *arena, double value, const char *unit);

/* "2 racks of 4 nodes of 8 cores" */
const char *cluster_text(Arena *arena, const Cluster *cluster);

/* ---- Sweeps ---- */

/* Each partitioner, all of them together, and the launcher's two. */
enum { SWEPT_METHODS = PARTITIONERS + PLACINGS };

typedef struct {
    int ranks;
    double times[SWEPT_METHODS];   /* the objective */
    double seconds[SWEPT_METHODS]; /* that the mapping took, by the clock */
} SweepRow;

SweepRow sweep_row(const Cluster *cluster, const Traffic *traffic, double effort);

/* `rows` is of SweepRow, by rising ranks. */
void sweep_text(Arena *arena, const GArray *rows, GString *out);
void sweep_json(const GArray *rows, GString *out);
void sweep_svg(Arena *arena, const GArray *rows, GString *out);
