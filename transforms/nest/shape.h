/* What the nest transforms ask of a nest's shape, and the pieces that they share. */
#pragma once

#include "analysis/dependence.h"
#include "transforms/loops.h"

/* ---- Loops ---- */

Stmt *block_only(Block block);      /* its one statement, not counting CONTINUEs; else NULL */
Stmt *loop_child(const Stmt *loop); /* the DO loop that is all of its body; else NULL */
Stmt *stmt_after(Block block, const Stmt *stmt); /* in its own block, at any depth; or NULL */
int64_t loop_step(const Stmt *loop);             /* 0 unless it is constant */
bool loop_has_fewer_trips(Arena *arena, const Stmt *loop, int64_t trips); /* always */
bool bounds_mention(const Stmt *loop, const Symbol *variable);

/* The least and greatest values that the variable of a loop with a constant step may take. */
const Expr *loop_low(const Stmt *loop);
const Expr *loop_high(const Stmt *loop);

/* A loop like `loop`, which has a step of 1 or -1, over the values from `low` to `high`. */
Stmt *loop_between(Arena *arena, const Stmt *loop, const Expr *low, const Expr *high, Block body);

Stmt *loop_counting(Arena *arena, const Stmt *from, const Symbol *variable, const Expr *first,
                    const Expr *last, int64_t step, Block body);

/* Of Stmt: the DO loops from `outer` down to `inner`, both included. */
GPtrArray *loops_between(const Region *region, const Stmt *outer, const Stmt *inner);

/* Stands in for an assignment that is yet to be made: no test on entry may read the scalar, and
 * nothing is known of its value. */
Stmt *stmt_unknown(Arena *arena, const Expr *scalar);
bool stmt_is_unknown(const Stmt *stmt);

/* Puts the loop within an IF (.TRUE.), whose THEN block will hold whatever is made of it. */
Stmt *region_enclose(Region *region, Stmt *loop);
void region_disclose(Region *region, Stmt *enclosure);

/* ---- Variables ---- */

/* A new INTEGER named after the loop's variable: J_END for "_END", and JJ for NULL. */
Symbol *loop_temporary(Region *region, const Stmt *loop, const char *suffix);

Symbol *region_array(Region *region, const char *stem, Type type, int rank, const int *extents);

/* A copy of `block` in which one layer of `stack` takes the place of an array. */
Block block_in_layer(Arena *arena, Block block, const Symbol *array, const Symbol *stack,
                     const Expr *layer);

/* A copy of `block` in which `stand_in` takes the place of the variable. */
Block block_renamed(Arena *arena, Block block, const Symbol *variable, const Symbol *stand_in);

/* Whether a statement of that kind writes the scalar. */
bool block_sets(Arena *arena, Block block, const Symbol *scalar, StmtKind kind);

/* Whether no trip of `loop` and nothing after it needs the value that a trip leaves in `scalar`. */
Verdict scalar_check_private(const Region *region, const Stmt *loop, const Symbol *scalar);

/* Whether nothing reads the variable of `loop` after `nest`, which is or holds it. */
Verdict counter_check_free(const Region *region, const Stmt *nest, const Stmt *loop);

/* ---- Elements ---- */

typedef enum { STRIDE_NONE, STRIDE_UNIT, STRIDE_FAR } Stride;

/* How far apart in storage the element is for neighbouring values of the variable. */
Stride element_stride(Arena *arena, const Expr *element, const Symbol *variable);

/* Of Access: one for each different element, a write if there is one. */
GPtrArray *block_elements(Arena *arena, Block block);

/* How many elements in the loop's body have a far stride for the variable. */
int far_references(Arena *arena, const Stmt *inner, const Symbol *variable);

/* An element in the loop's body that it strides through, and that `outer` runs along; or NULL. */
const Access *crossed_element(Arena *arena, const Stmt *outer, const Stmt *inner);

/* ---- Dependences ---- */

/* Whether a trip of the loop needs a value from an earlier one. */
bool is_chained(const Region *region, const Stmt *inner);

/* "`change` would reverse the true dependence from ..." */
Verdict decline_reversal(Arena *arena, const Dependence *dep, const char *change);

/* Whether it may join two references within one trip of `loop`, which is around both. */
bool dep_within_trip(const Dependence *dep, const Stmt *loop);
