/* What the positions of elements and statements are made of, apart from their offsets. */
#pragma once

#include "backend/machines/placement/placement.h"

typedef enum {
    SKEW_NONE,
    SKEW_CROSSED, /* the arrays that are swept along two dimensions */
    SKEW_ALL,     /* every array that has two, if any is so swept */
} Skew;

/* Gives a home to each array that a sweep runs through. */
void choose_homes(Placement *placement, Skew skew);

const Home *placement_home(const Placement *placement, const Symbol *array); /* or NULL */

/* With `follow`, a statement's base is the position of most of its elements. */
Site *choose_sites(const Placement *placement, const Sweep *sweep, bool follow);

/* The dimension along which the sweep runs through the element; -1 if it does not. */
int swept_dimension(Arena *arena, const Sweep *sweep, const Expr *element);

/* Whether the element lies at one displacement from its statement in all trips. That is `*rest`
 * plus the statement's offset. */
bool is_aligned(const Placement *placement, const PlacedSweep *placed, const Reference *reference,
                Displacement *rest);
