/* Gives each array a sector for the whole loop: the colouring of a graph in which two arrays are
 * joined if one frame uses both. */
#pragma once

#include "support/arena.h"

typedef struct {
    int frames, arrays;
    int *accesses; /* of a trip: a row of arrays for each frame */
} Usage;

/* Sets the sector of each array that is used, from 1 to `sectors`. False if it finds no way to keep
 * the arrays of each frame apart. */
bool sectors_apart(const Usage *usage, int sectors, int *sector_of);

/* The same where some must share. */
void sectors_shared(const Usage *usage, int sectors, int *sector_of);
