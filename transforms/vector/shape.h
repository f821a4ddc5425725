/* How many vectors a step has, and what takes the trips at either end. */
#pragma once

#include "transforms/vector/loop.h"

typedef struct {
    int unroll;   /* vectors to a trip; 0 leaves the choice open */
    bool threads; /* no loop around it is threaded, so its own trips may be shared out */
    bool brief;   /* it has a small part of the work, so short code matters more */
    bool proven; /* the caller built the loop, and its references need no order but their values' */
} VectorWish;

void vector_choose_shape(VectorLoop *vector, const Target *target, VectorWish wish);

/* The rest of the shape, once the loop has its schedule. */
void vector_choose_tail(VectorLoop *vector, VectorWish wish);
