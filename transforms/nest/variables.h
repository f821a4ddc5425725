/* The variables that the nest transforms add, and how they take the place of the source's. */
#pragma once

#include "transforms/loops.h"

/* A new INTEGER named after the loop's variable: J_END for "_END", and JJ for NULL. */
Symbol *loop_temporary(Region *region, const Stmt *loop, const char *suffix);

Symbol *region_array(Region *region, const char *stem, Type type, int rank, const int *extents);

/* A copy of `block` in which one layer of `stack` takes the place of an array. */
Block block_in_layer(Arena *arena, Block block, const Symbol *array, const Symbol *stack,
                     const Expr *layer);

/* A copy of `block` in which `stand_in` takes the place of the variable. */
Block block_renamed(Arena *arena, Block block, const Symbol *variable, const Symbol *stand_in);

GPtrArray *scalars_written(Arena *arena, Block block); /* of Symbol */

/* Whether a statement of that kind writes the scalar. */
bool block_sets(Arena *arena, Block block, const Symbol *scalar, StmtKind kind);

/* Whether nothing reads the variable of `loop` after `nest`, which is or holds it. */
Verdict counter_check_free(const Region *region, const Stmt *nest, const Stmt *loop);
