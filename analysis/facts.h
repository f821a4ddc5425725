/* What is computed once for a program, and only when it is asked for. */
#pragma once

#include "frontend/ast.h"

/* A chain of calls is followed this far. What lies beyond is unknown. */
enum { DEEPEST_CALLS = 1000 };

/* Only the analysis looks inside. */
typedef struct {
    Arena *arena;
    const Program *program;
    GHashTable *units;          /* subroutines and functions, by name */
    GHashTable *liveness;       /* of each unit */
    GHashTable *summaries;      /* of each unit that is called */
    GHashTable *summarized;     /* the units whose callees have their final Effects */
    GHashTable *written;        /* by each unit */
    GHashTable *layouts, *uses; /* of each unit: see survey.h */
    struct Solver *solver;
    GHashTable *domains, *vectors; /* the dependence problems that have been solved */
} Facts;

/* Gives each procedure the worst Effects. A unit's first region puts summaries in their place. */
Facts *facts_new(Arena *arena, const Program *program);

/* Facts for trying a change to the statements of a unit that has had a region. They share the
 * summaries of its callees, and keep all that they learn in `arena`. */
Facts *facts_for_trial(Arena *arena, const Facts *facts);

/* The unit whose heading defines the procedure; NULL for a dummy, an ENTRY or an unknown one. */
const Unit *facts_callee(const Facts *facts, const Symbol *procedure);

/* Of Symbol: the variables that a bound of an array may name, and that the unit may change. */
const GPtrArray *facts_written(Facts *facts, const Unit *unit);
