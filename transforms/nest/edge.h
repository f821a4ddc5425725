/* The slanted edge of a triangle: an inner loop, one of whose limits follows an outer variable. */
#pragma once

#include "transforms/nest/shape.h"

/* Splits a loop that is slanted by the variable of `strip` at the furthest that its limit goes.
 * Returns the part beyond, which keeps the loop's own statements, and sets the other. NULL if it
 * cannot be split. */
Stmt *split_at_edge(Region *region, Stmt *loop, const Stmt *strip, Stmt **within);

/* A trip of the loop `groups`, whose step is a few trips of the source. */
typedef struct {
    const Stmt *groups;
    int place; /* of the trip in its group, from 0 */
} GroupTrip;

/* The body of that trip, in which each slanted loop makes only the trips that it makes for all the
 * group. Its others are spelled out before or after it. */
Block block_squared_off(Arena *arena, Block block, GroupTrip trip);
