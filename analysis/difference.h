/* Running two versions of some statements until they leave different values. */
#pragma once

#include "analysis/region.h"

typedef struct {
    const char *cell;           /* the first that differs: "Y(3)"; NULL if none was found */
    const char *before, *after; /* its two values */
    const char *inputs;         /* the scalars that were read, with their values: "N = 8"; or "" */
    const char *refusal;        /* why the statements could not be run; or NULL */
} Difference;

/* Tries several sets of made-up data. Only `results`, of Symbol, are compared. */
Difference first_difference(Arena *arena, Block before, Block after, const GPtrArray *results);
