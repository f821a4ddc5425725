/* The dependences that a report shows, in the order in which it shows them. */
#pragma once

#include "analysis/dependence.h"
#include "transforms/plan.h"

/* Of Dependence: those within an outermost loop of the source, by kind, source and sink. */
GPtrArray *listed_dependences(Arena *arena, const Plan *plan, Unit *unit, const Stmt *loop,
                              bool *over_budget);

const char *direction_sign(Direction direction);

/* The names of a set of PlanKind, ending with NULL. */
const char *const *plan_names(Arena *arena, PlanKind plan);
