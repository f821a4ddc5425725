/* What statements read and write. */
#pragma once

#include "frontend/ast.h"

typedef struct {
    const Symbol *variable;
    const Expr *expr; /* the name, element or substring; NULL for what a statement implies */
    const Stmt *stmt;
    bool write;
    bool certain; /* when its statement runs, it touches just what `expr` names: not so an
                   * argument, which a procedure may read, write, index from or ignore */
} Access;

/* Of Access, in order of execution, at any depth. A DO statement writes its variable. */
GArray *accesses_of(Arena *arena, Block block);

/* Of Symbol, in order of first access. */
GPtrArray *variables_read(Arena *arena, Block block);
GPtrArray *variables_written(Arena *arena, Block block);

/* Whether they are one variable, or share bytes by EQUIVALENCE. Dummies count as distinct: a
 * fast form tests them at run time. */
bool variables_overlap(const Symbol *a, const Symbol *b);

/* Whether `expr` is pure and reads nothing that overlaps a variable in `written`. */
bool expr_is_invariant(const Expr *expr, const GPtrArray *written);
