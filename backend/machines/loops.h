/* What the machines that run loops ask of one. */
#pragma once

#include "analysis/dependence.h"
#include "transforms/verdict.h"

/* Brings the region to assignments and IFs with plain subscripts, as far as the transforms can:
 * calls are inlined, and the scalars that only compute subscripts are replaced. It takes for
 * granted, as tests of the region, that no stride is 0 and that the rows of a matrix lie apart. */
void region_simplify(Region *region);

/* Of strings: the transforms that made the region, each once. */
GPtrArray *region_transforms(const Region *region);

/* Why no machine here can take the loop's statements; else an allowance. */
Verdict loop_check_machine(const Region *region, const Stmt *loop);

/* Whether element `b` in every trip is what element `a` was `*trips` trips before. */
bool trips_apart(Arena *arena, const Stmt *loop, const Expr *a, const Expr *b, int64_t *trips);

/* Whether it has one value for the whole of the loop. */
bool is_steady(Arena *arena, const Stmt *loop, const Expr *expr);

/* Adds the item to the list that `lists` has for `key`, which it makes if need be. */
void lists_add(Arena *arena, GHashTable *lists, const void *key, const void *item);
