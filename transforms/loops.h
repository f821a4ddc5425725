/* What transforms ask of a DO loop, and the pieces from which they build its replacement. */
#pragma once

#include "analysis/elements.h"
#include "analysis/region.h"
#include "transforms/verdict.h"

/* ---- Questions ---- */

/* A plain loop counts in INTEGERs between bounds that its body leaves alone, and holds only
 * assignments, IFs and DO loops: no call, I/O, label or branch out of a trip. */
Verdict loop_check_plain(const Region *region, const Stmt *loop);
Verdict loop_check_plain_or_exits(const Region *region, const Stmt *loop); /* EXIT may end it */
Verdict loop_check_unit_step(const Region *region, const Stmt *loop);      /* plain, by 1 or -1 */
Verdict block_check_plain(Arena *arena, Block block);                      /* as a body */

bool loop_is_innermost(const Stmt *loop);
bool loop_constant_trips(Arena *arena, const Loop *loop, int64_t *trips);

/* The loop within `block` that has this DO variable; or NULL. */
const Stmt *loop_counted_by(Arena *arena, Block block, const Symbol *variable);

/* Of Stmt: the DO loops at any depth, each after those within it. */
GPtrArray *block_loops(Arena *arena, Block block);

int block_size(Block block); /* in statements, at any depth */

/* Whether the statement's own expressions call a procedure or an intrinsic that is not pure. */
bool stmt_calls(const Stmt *stmt);
bool block_calls(Block block);

/* Of Symbol: what the body writes, and the DO variable. */
GPtrArray *loop_changes(Arena *arena, const Stmt *loop);

/* Whether it may be evaluated where the source would not: it loads no element and cannot trap. */
bool expr_is_harmless(const Expr *expr);

/* Whether it is a scalar variable that shares no bytes with another. */
bool is_lone_scalar(const Symbol *symbol);

/* Whether the scalar does not pass from trip to trip, nor out of the loop unless `ending` assigns
 * it; and the same for each scalar that the loop writes. */
Verdict scalar_check_own(const Region *region, const Stmt *loop, const Symbol *scalar,
                         Block ending);
Verdict scalars_check_own(const Region *region, const Stmt *loop, Block ending);

/* ---- Expressions, with their like terms gathered ---- */

const Expr *integer_binary(Arena *arena, Operator op, const Expr *left, const Expr *right);

const Expr *loop_runs(Arena *arena, const Loop *loop); /* it makes at least one trip */
const Expr *loop_value_after(Arena *arena, const Loop *loop, const Expr *trips); /* its variable */
const Expr *loop_last_value(Arena *arena, const Loop *loop); /* in the last trip */
const Expr *loop_exit_value(Arena *arena, const Loop *loop); /* after it */

/* An ExprRewriter for all the INTEGER arithmetic within an expression. */
const Expr *gather_terms(const Expr *expr, void *arena);

/* ---- Statements ---- */

/* A loop like `loop`, around statements that stand nowhere else in the result. */
Stmt *loop_with_body(Arena *arena, const Stmt *loop, Block body);
Stmt *loop_with_range(Arena *arena, const Stmt *loop, const Expr *first, const Expr *last,
                      Block body);

/* IF (condition) THEN ... ELSE ..., or one of the two if the condition is constant. */
Block block_if(Arena *arena, const Stmt *from, const Expr *condition, Block then, Block otherwise);

/* A copy in which IFs and logical operators on constants are resolved. */
Block block_folded(Arena *arena, Block block);

/* The body for one value of the DO variable. */
Block loop_trip(Arena *arena, const Loop *loop, const Expr *value);

/* Adds the first `trips` trips to `block`, each run if the loop would. Returns the value of the DO
 * variable in the next. */
const Expr *loop_peel(Arena *arena, const Stmt *loop, int trips, Block *block);

/* `block`, which stands for the loop and leaves its variable as it would, run only if the loop
 * makes a trip. */
Block loop_guarded(const Region *region, const Stmt *loop, Block block);

/* Gives the DO variable the value that the loop leaves in it, if that is still to be read. */
void loop_add_final_value(const Region *region, const Stmt *loop, Block *block);

/* ---- Variables ---- */

/* A stack of variables like `model`: an array with `layers` as one more dimension. */
Symbol *region_stack(const Region *region, const Symbol *model, const char *suffix,
                     Dimension layers);

/* ---- Rewrites ---- */

typedef void Rewrite(Region *region, Stmt *loop);

/* Makes the rewrite, and returns the loops that it has made, of Stmt. */
GPtrArray *rewritten(Region *region, Stmt *loop, Rewrite *rewrite);

/* The same for a rewrite that leaves one loop; NULL if that turns out to make no trip. */
Stmt *rewritten_loop(Region *region, Stmt *loop, Rewrite *rewrite);

/* How many threads a parallel loop would get. */
const Expr *expr_threads(Arena *arena);

/* The quotient, rounded up, of two positive numbers. */
const Expr *expr_ceiling(Arena *arena, const Expr *dividend, const Expr *divisor);
