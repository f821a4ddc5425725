/* What the planner says of a loop. */
#pragma once

#include "analysis/region.h"
#include "transforms/verdict.h"

typedef enum { PLAN_VECTOR = 1, PLAN_THREADS = 2, PLAN_SCAN = 4 } PlanKind;

/* What was decided for one DO loop of the source. Reports and comments in the C print these. */
typedef struct {
    const Stmt *loop;
    int depth;             /* from 1 */
    PlanKind plan;         /* a set; empty for a loop left serial */
    GPtrArray *transforms; /* their names, in the order applied */
    const char *reason;
    Span obstacle;      /* what the reason points at, if the loop stays serial */
    Blame blame;        /* likewise */
    const Region *fast; /* the finished region whose source it is, if that has a fast form */
} Remark;
