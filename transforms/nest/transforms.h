/* The transforms of nests. A check changes nothing and explains a refusal; the rewrite that it
 * allows cannot fail. Each file opens with its loop before and after. */
#pragma once

#include "transforms/nest/shape.h"

/* ---- interchange.c ---- */

/* Swaps a loop and the one that is its body. The rewrite returns the new outer loop. */
Verdict interchange_check(const Region *region, const Stmt *outer);
Stmt *interchange_apply(Region *region, Stmt *outer);

/* Whether the bounds of two loops, one within the other, can be written for the opposite order;
 * and those loops, the outer holding the inner, around `body`. */
bool bounds_can_swap(Arena *arena, const Stmt *outer, const Stmt *inner);
Stmt *bounds_swapped(Arena *arena, const Stmt *outer, const Stmt *inner, Block body);

/* ---- skew.c ---- */

Verdict skew_check(const Region *region, const Stmt *outer, int factor);
void skew_apply(Region *region, Stmt *outer, int factor);

/* ---- tile.c ---- */

/* Tiles a loop and, if it is the loop's whole body, the one within. The rewrite returns the loop
 * over the trips of the first within a tile. */
Verdict tile_check(const Region *region, const Stmt *loop, int size);
Stmt *tile_apply(Region *region, Stmt *loop, int size);

/* Cuts one loop, whose step is constant and whose bounds stand still, into strips. Returns the
 * loop over the strips, whose body is the loop over one. */
Stmt *strip_apply(Region *region, Stmt *loop, int size);

/* Where the strip that starts at `start` ends. */
const Expr *strip_end(Arena *arena, const Stmt *loop, const Expr *start, int size);

/* ---- fuse.c ---- */

/* Joins a loop and the one that follows it. */
Verdict fuse_check(const Region *region, const Stmt *loop);
Stmt *fuse_apply(Region *region, Stmt *loop);

/* ---- jam.c ---- */

/* Unroll and jam. The rewrite returns the jammed loop, which the remainder's loop follows. */
Verdict jam_check(const Region *region, const Stmt *loop, int factor);
Stmt *jam_apply(Region *region, Stmt *loop, int factor);

/* ---- isolate.c ---- */

/* Makes the loops from `outer` down to `*inner` a perfect nest, by distributing them and by moving
 * guards into `*inner`. Returns its outermost loop and updates `*inner`. If it declines, with NULL,
 * the caller rolls the region back. */
Stmt *isolate(Region *region, Stmt *outer, Stmt **inner);

/* ---- sink.c ---- */

/* Moves a loop within the innermost one that has most of its work. If it declines, the caller rolls
 * the region back. */
Verdict sink_attempt(Region *region, Stmt *loop, int strip);

/* ---- scalars.c: cures for scalars that stand between the loops of a nest ---- */

/* Whether `value`, which `stmt` evaluates within a loop, is the same throughout `block` after it.
 */
bool value_holds_in(const Region *region, const Stmt *stmt, const Expr *value, Block block);

/* Puts a temporary's value in the place of its uses in inner loops, wherever that is legal. */
void scalars_forward(Region *region, Stmt *loop);

/* Has a scalar that ends in an element, as SUM does in C(I,J), live there from the start. */
void scalars_store_early(Region *region, Stmt *loop);

/* Gives each trip of `tile`, from tile_apply, its own element for the scalar. */
void scalar_expand_in_tile(Region *region, Stmt *tile, const Symbol *scalar, int size);

/* The same for each scalar that passes from one statement of its body to another. */
Verdict scalars_expand_in_tile(Region *region, Stmt *tile, int size);

/* The same for a work array of one dimension, in a strip from strip_apply: it gets a second. */
void array_expand_in_strip(Region *region, Stmt *strips, const Symbol *array, int size);

/* ---- block.c ---- */

typedef enum {
    BLOCK_RAGGED,    /* the bounds of the innermost loop are left to follow the strip's variable */
    BLOCK_RECTANGLE, /* they are split too */
    BLOCK_EXPANDED,  /* and what the second loop works out for the third, guards too, is kept */
} Blocking;

/* The first loop of `path` whose variable bounds a later one; or NULL. */
Stmt *leading_loop(const GPtrArray *path);

/* Blocks a triangular nest, so that most of its work falls in a perfect nest, which it returns.
 * With NULL, the caller rolls back. */
Stmt *block_triangle(Region *region, Stmt *outer, Blocking blocking);
