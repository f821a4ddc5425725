/* Hoisted statements, run during translation. Any array expression is folded that way, since each
 * intrinsic has been written as loops already. */
#pragma once

#include "frontend/semantics/array/sweep.h"

typedef struct Execution Execution;

enum { MOST_STEPS = 1 << 19 }; /* trips of loops */

/* Loops must have constant bounds, but values need not be constant: `PRODUCT(SHAPE(A))` comes out
 * as an expression. NULL if the statements cannot be run, or take too long. */
Execution *execute(Scope *scope, Block block);

/* `expr` without the variables that were assigned, and folded if it is constant; or NULL. */
const Expr *executed_value(Execution *execution, const Expr *expr);

/* Of Initializer: the elements as constants of `type`. NULL unless they are all constant. */
GArray *executed_elements(Execution *execution, Array array, Type type);

/* Between these, an expression is resolved only to be worked out: what it hoists is caught, and the
 * variables that it makes are forgotten. */
typedef struct {
    Frame frame;
    Sweep *sweep;
    bool folding;
    guint names;
    const Symbol *indices[HIGHEST_RANK];
} Folding;

Folding folding_open(Scope *scope);
Block folding_close(Scope *scope, const Folding *outer);

/* Closes the folding, and returns the scalar without hoisted statements; or NULL. */
const Expr *folding_result(Scope *scope, const Folding *outer, const Expr *value);
