/* Following INTEGER scalars through statements: which of them equal a small expression. */
#pragma once

#include "analysis/region.h"

typedef struct {
    const Symbol *scalar;
    const Expr *value; /* of scalars and constants */
} Known;

/* Returns `block` with the values in `known`, an array of Known, put in the place of their
 * scalars, and brings `known` up to the end of the block. Adds to `used` the scalars replaced. */
Block known_follow(Arena *arena, Block block, GArray *known, GPtrArray *used);

/* Of Known: the linear values that the statements shortly before the region leave. */
GArray *known_on_entry(const Region *region);

/* What a trip does to the INTEGER scalars that it reads before it sets them. */
typedef struct {
    const Symbol *scalar;
    const Expr *increment; /* it grows by this, or NULL */
    const Expr *value;     /* or else it ends as this; both vary only with the DO variable */
} TripEffect;

GArray *trip_effects(Arena *arena, const Stmt *loop);
