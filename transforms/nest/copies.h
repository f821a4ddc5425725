/* A reduction into an array, of which each part of the loop has a copy. */
#pragma once

#include "transforms/nest/reduction.h"

typedef struct {
    const Symbol *stack; /* the array's box, with the part as one more dimension */
    Stmt *clear;         /* starts the copy of one part */
    Stmt *combine;       /* folds it into the array */
} Copies;

/* `part` counts from 0 up to `parts`. */
Copies copies_of(Region *region, Reduction reduction, const Expr *part, const Expr *parts);

/* How many elements a copy has, as a REAL, which cannot overflow. At least 1. */
const Expr *copy_elements(Arena *arena, Reduction reduction);
