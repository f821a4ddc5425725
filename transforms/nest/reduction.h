/* Variables into which a whole nest only accumulates, so that its trips may run in any order. */
#pragma once

#include "analysis/region.h"

typedef struct {
    const Symbol *variable; /* a scalar, or an array any of whose elements may be updated */
    const Stmt *update;     /* one of the statements, as a model */
    enum { FOLD_SUM, FOLD_PRODUCT, FOLD_CHOICE } kind; /* a choice: MAX, MIN, AND, OR and kin */
    const Dimension *box; /* of an array: holds the elements that are updated */
} Reduction;

/* Whether `block` touches the variable only in updates of one kind that may be regrouped. */
bool reduction_find(const Region *region, Block block, const Symbol *variable, Reduction *found);

/* Where a partial result starts, given the total so far. */
const Expr *reduction_start(Arena *arena, Reduction reduction, const Expr *total);

/* Folds `partial` into `total`. */
Stmt *reduction_combine(Arena *arena, Reduction reduction, const Expr *total, const Expr *partial);
