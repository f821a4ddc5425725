/* Whether the trips of a loop may run on different threads, and what that takes. */
#pragma once

#include "transforms/nest/reduction.h"
#include "transforms/nest/shape.h"

/* An array that each trip fills before it reads it, and the bounds of a copy. */
typedef struct {
    const Symbol *array;
    const Dimension *box;
} WorkArray;

/* What the nest writes that is neither private by itself nor written by one trip alone. */
typedef struct {
    GArray *reductions;     /* of Reduction */
    GPtrArray *last_values; /* of Symbol: private scalars whose last value is read afterwards */
    GArray *work_arrays;    /* of WorkArray */
    bool last_trip_apart;   /* it has to fill the work arrays themselves, for what follows */
} Variables;

bool variables_copy_arrays(const Variables *variables); /* for a reduction */

/* A loop over all the values that the variable of `cut` takes in `nest`, if that can be told; else
 * `cut`. */
const Stmt *cut_hull(Arena *arena, const Stmt *nest, const Stmt *cut);

/* For each value of the variable of `cut`, which is `nest` or lies within it, the whole nest would
 * run on its own. */
Verdict sharable(const Region *region, const Stmt *nest, const Stmt *cut, Variables *variables);

/* For the nest to run in tiles, each after those that come earlier in either of its two loops. */
Verdict sharable_in_waves(const Region *region, const Stmt *nest, Variables *variables);
