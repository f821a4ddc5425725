/* What a user could change so that a serial loop runs in parallel. */
#pragma once

#include "transforms/plan.h"

typedef enum {
    CURE_OPTION,    /* change: the flag to add or to drop */
    CURE_DIRECTIVE, /* change: the line to put before the loop */
    CURE_LOCAL,     /* change: the variable that a local one is to replace */
    CURE_SOURCE,    /* change: the procedures whose source is to be given */
    CURE_REMOVAL,   /* change: the lines of the statements to take out */
    CURE_TRANSFORM, /* change: the transforms, as `doall apply` takes them */
} CureKind;

typedef struct {
    CureKind kind;
    const char *change;
    const char *advice; /* in words, with what the user has to know to be true */
    PlanKind plan;      /* what the loop then gets */
} Cure;

/* The first change that was tried and made the planner run the loop in parallel; or NULL. `nest` is
 * the outermost loop around it, and the unit is left as it was. */
const Cure *cure_for(Arena *arena, const Plan *plan, Unit *unit, const Stmt *nest,
                     const Remark *remark);
