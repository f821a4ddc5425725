/* What the user allows the planner and the transforms to do. */
#pragma once

#include "transforms/target.h"

#include <glib.h>

typedef struct {
    const Target *target;
    bool optimize; /* false leaves every loop as it is */
    bool threads;
    bool strict_fp; /* keep every rounding */
    bool contract;  /* multiply-add may be fused; false under strict_fp */
    bool trapping;  /* floating-point exceptions stop the program: raise none that it would not */
    bool history;   /* for a report: regions keep their form after each transform */
    GHashTable *limits; /* on single loops, as planner/limits.h has them; or NULL */
} PlanOptions;
