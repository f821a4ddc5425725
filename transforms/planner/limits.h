/* What the planner may not do with a loop: by the source's directives, or by its caller's order. */
#pragma once

#include "transforms/options.h"
#include "transforms/verdict.h"

typedef struct {
    bool serial;       /* it and the loops within stay as they are written */
    bool holds_serial; /* so does a loop within it */
    bool strict;       /* it, or a loop around or within it, keeps every rounding */
    bool no_threads;
    guint steps; /* to find a faulty transform: its fast form is plain Fortran, as it stood after
                  * so many transforms. 0 for no such limit. */
} Limits;

/* From each DO loop of `body` that has any to its Limits. `imposed`, which may be NULL, is a map of
 * the same kind; it holds for the loops within those, too. */
GHashTable *limits_of(Arena *arena, Block body, GHashTable *imposed);

/* Those of all the statements together. */
Limits run_limits(GHashTable *limits, Block run);

bool limits_any_strict(GHashTable *limits);

/* Whether the loop may have a fast form. */
Verdict limits_check(Arena *arena, GHashTable *limits, const Stmt *loop);

const PlanOptions *limits_options(Arena *arena, Limits limits, const PlanOptions *options);
