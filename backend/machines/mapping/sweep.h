/* Sweeps: how well and how fast each method maps, by the number of ranks. */
#pragma once

#include "backend/machines/mapping/report.h"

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
