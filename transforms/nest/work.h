/* How long a nest will take, as far as its bounds tell before it runs. */
#pragma once

#include "analysis/region.h"

/* It takes about `cycles` times the product of `factors`, in scalar code. */
typedef struct {
    double cycles;
    double trips;         /* with `factors`, how often the heaviest loop's body runs */
    GPtrArray *factors;   /* of INTEGER Expr, safe to evaluate just before the nest */
    const Stmt *heaviest; /* the innermost loop that has most of it */
    bool irregular;       /* the data decide how long a trip takes */
} Work;

Work work_of(Arena *arena, Block nest);

/* How often the heaviest loop's body runs, as a REAL, which cannot overflow. */
const Expr *work_trips(Arena *arena, Work work);

/* How many times as long as `cycles` it takes, as a REAL. */
const Expr *work_in_units(Arena *arena, Work work, double cycles);

/* A LOGICAL expression for "at least `cycles`"; a constant where the bounds are. */
const Expr *work_reaches(Arena *arena, Work work, double cycles);

/* Of Stmt: the loops from `outer` down to the innermost one that has most of its work. */
GPtrArray *heaviest_path(const Region *region, const Stmt *outer);
Stmt *heaviest_loop(const Region *region, const Stmt *outer); /* the last of them */

/* The work of the second of them; nothing if there is none. */
Work heaviest_sweep(const Region *region, const Stmt *outer);

/* The work of the heavier of the nests just before and after the one at `place`, if it makes the
 * same trips in two loops or more; else nothing. */
Work neighbouring_sweep(Arena *arena, Block block, int place);
