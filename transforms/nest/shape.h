/* What the nest transforms ask of a nest's loops, and the loops that they build. */
#pragma once

#include "transforms/loops.h"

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
