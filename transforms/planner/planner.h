/* What the planner's stages share while they work on one region. */
#pragma once

#include "transforms/marks.h"
#include "transforms/nest/work.h"
#include "transforms/options.h"
#include "transforms/remark.h"
#include "transforms/verdict.h"

typedef struct {
    const PlanOptions *options;
    Region *region;
    GHashTable *remarks; /* the source's loops to their Remark */
    Work neighbour;      /* of a sweep over the same grid, beside the region; or nothing */
} Planner;

/* The remark of the source's loop from which `loop` was made. */
Remark *planner_remark(const Planner *planner, const Stmt *loop);

/* Gives the loop the verdict's reason, unless it has a plan or a reason already. */
void planner_explain(const Planner *planner, const Stmt *loop, Verdict verdict);

/* Adds threads to its plan, and `how` to its reason. */
void planner_report_threads(const Planner *planner, const Stmt *loop, const char *how);
