/* The planner: decides what becomes of each loop, and says why. */
#pragma once

#include "transforms/marks.h"
#include "transforms/options.h"
#include "transforms/remark.h"

typedef struct {
    Unit *unit;
    /* The unit's body with the fast forms in place, each a STMT_HELPER. One that needs run-time
     * tests stands as IF (tests) THEN helper ELSE the plain loop. The unit's own is unchanged. */
    Block body;
    GPtrArray *remarks; /* of Remark, in the source's order */
    bool strict;        /* some loop of it is to keep every rounding */
} UnitPlan;

typedef struct {
    PlanOptions options;
    Facts *facts;
    GPtrArray *units; /* of UnitPlan */
} Plan;

Plan *plan_program(Arena *arena, const Program *program, const PlanOptions *options);

/* Plans one statement of the unit by itself, to see what would become of it. */
UnitPlan *plan_statement(Arena *arena, const Plan *plan, Unit *unit, Stmt *stmt);
