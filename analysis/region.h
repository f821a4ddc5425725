/* A region: a working copy of one loop of the source, which transforms rewrite in place, with what
 * is known of its surroundings. */
#pragma once

#include "analysis/facts.h"

typedef struct {
    Arena *arena;
    Facts *facts;
    Unit *unit;
    const Stmt *source;  /* the loop as written, in the unit's body */
    Block run;           /* that loop, and any statements after it that the region stands for too */
    Block body;          /* what now stands for it */
    const Expr *entered; /* or NULL: holds before anything else of the loop may be evaluated */
    GPtrArray *tests;    /* of LOGICAL Expr: what `body` takes for granted on entry. They read only
                          * what has a value there, and are evaluated in order until one fails. */
    GPtrArray *overrun;  /* of Symbol: arrays whose columns may run into one another; or NULL */
    GPtrArray *applied;  /* of Applied: the transforms that made `body`, in order */
    bool strict_fp;      /* every rounding is to be kept */
    bool keeps_history;  /* each Applied gets its result */
    GHashTable *graphs;  /* the dependence graphs made so far */
} Region;

typedef struct {
    const char *transform; /* its name in the catalog */
    const Stmt *loop;      /* of the source */
    Block result;          /* a copy of the whole body just afterwards, if history is kept */
} Applied;

/* The copy does not take the label of `source`. */
Region *region_new(Arena *arena, Facts *facts, Unit *unit, const Stmt *source, bool strict_fp);

/* Has a new region stand for all of `run`, which starts with its source and ends with a loop. An IF
 * among the loops is left out, and is taken not to hold. */
void region_extend(Region *region, Block run);

static inline const Stmt *region_last_source(const Region *region)
{
    return region->run.items[region->run.count - 1];
}

/* Puts `replacement` in the place of `loop`, and records that `transform` did it, unless that
 * is NULL. A record may be shown or run, so it comes after the last change of a transform. */
void region_replace(Region *region, const Stmt *loop, Block replacement, const char *transform);
void region_record(Region *region, const Stmt *loop, const char *transform);

/* Whether `test` has one value throughout the region, but for the assignments that end it, and
 * can be evaluated on entry. */
bool region_can_test(const Region *region, const Expr *test);
void region_assume(Region *region, const Expr *test);

/* Adds to a list of tests the parts of `test` that it lacks. */
void tests_include(GPtrArray *tests, const Expr *test);

/* `first`, and then each of the tests. */
const Expr *tests_joined(Arena *arena, const Expr *first, const GPtrArray *tests);

/* To try a rewrite and take it back. Rolling back restores the very statements that stood at the
 * checkpoint, provided that they were changed only by region_replace. It drops the temporaries made
 * since from the unit. */
typedef struct Checkpoint Checkpoint;
Checkpoint *region_checkpoint(const Region *region);
void region_roll_back(Region *region, const Checkpoint *checkpoint);

/* Of Stmt: the region's statements around `stmt`, outermost first. */
GPtrArray *region_ancestors(const Region *region, const Stmt *stmt);

/* Of Stmt: the region's DO loops around `stmt`, outermost first. */
GPtrArray *region_loops_around(const Region *region, const Stmt *stmt);
