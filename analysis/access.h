/* What statements read and write. */
#pragma once

#include "analysis/alias.h"
#include "analysis/effects.h"

typedef struct {
    const Symbol *variable;
    const Expr *expr; /* the name, element or substring; NULL for what a statement implies */
    const Stmt *stmt;
    bool write;
    bool certain; /* when its statement runs, it touches just what `expr` names: not so an
                   * argument, which a procedure may read, write, index from or ignore */

    /* Of an argument to a procedure that has a summary; else NULL. */
    const Expr *call;
    const ArgumentEffect *effect;
} Access;

/* The reference; or its statement, for an access that is only implied. */
Span access_span(const Access *access);

/* "V(I-1)", or just the name for an access that its statement implies. */
const char *access_text(Arena *arena, const Access *access);

/* The same in the source's own spelling, which a rewrite of the subscripts does not change. */
const char *access_spelling(Arena *arena, const Access *access);

/* Visits a statement's own accesses in order of execution, but not those of its blocks. A call
 * implies accesses to the COMMON variables that it may touch. */
typedef void AccessVisitor(const Access *access, void *data);
void stmt_walk_accesses(const Stmt *stmt, AccessVisitor *visit, void *data);

void block_walk_accesses(Block block, AccessVisitor *visit, void *data); /* at any depth */

/* Visits what evaluating `expr` touches. The accesses have no statement. */
void expr_walk_accesses(const Expr *expr, AccessVisitor *visit, void *data);

/* Whether it surely gives all of its variable a new value. */
bool access_overwrites(const Access *access);

/* Whether it is an argument, all of whose reach the call is sure to write. */
bool access_fills(const Access *access);

/* Of Access, in order of execution, at any depth. A DO statement writes its variable. */
GArray *accesses_of(Arena *arena, Block block);

/* Of Symbol, in order of first access. */
GPtrArray *variables_read(Arena *arena, Block block);
GPtrArray *variables_written(Arena *arena, Block block);

/* Whether `expr` is pure and reads nothing that overlaps a variable in `written`. */
bool expr_is_invariant(const Expr *expr, const GPtrArray *written);

/* Whether the interface shows that the call cannot allocate or point this argument anew. */
bool argument_keeps_place(const Expr *call, int index);

/* Whether only the place of an operand matters, as it does to a test for overlap. */
bool operand_is_address(const Expr *expr, int index);

/* Whether it names no stride, and no variable that the front end or a transform has made. */
bool expr_is_in_source(const Expr *expr);

/* Whether it calls no procedure and reads nothing VOLATILE. */
bool expr_is_pure(const Expr *expr);

/* Whether the statement itself, not counting its blocks, may do more than its accesses show: I/O,
 * STOP, or a call that keeps a state of its own or is unknown. */
bool stmt_has_side_effects(const Stmt *stmt);

/* The same, but for allocating and releasing, which a caller sees in the variables alone. */
bool stmt_acts_beyond_variables(const Stmt *stmt);
