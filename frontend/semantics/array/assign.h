/* Assignments, to scalars and to arrays. */
#pragma once

#include "frontend/semantics/array/level.h"

/* The statements that carry it out. */
Block resolve_assignment(Scope *scope, const Statement *statement);

/* The same for a target and a value that are elements in a sweep of that shape. */
Block assignment_statements(Scope *scope, const Expr *target, const Expr *value, const Sweep *shape,
                            Span span);

/* ---- For WHERE and FORALL ---- */

typedef struct {
    const Expr *target, *value; /* elements, unless the rank of `shape` is 0 */
    Sweep shape;
    Frame frame;
    Span span;
    Name *procedure; /* that defines it; or NULL */
} Assignment;

/* What stores one element. */
Stmt *assignment_store(Scope *scope, const Assignment *assignment, const Expr *target,
                       const Expr *value);

Assignment resolve_sides(Scope *scope, const Statement *statement);

/* Hoists the nests that make it within `outer`, which may be NULL, and under `guard`. */
void hoist_assignment(Scope *scope, const Level *outer, const Guard *guard, Assignment assignment);

/* The levels, with bounds and masks saved now if storing `targets`, a list of Expr, could change
 * them, or if they depend on a frame. The frames are then needed no more. */
const Level *level_frozen(Scope *scope, const Level *level, const GPtrArray *targets);

/* ---- For functions that work out a whole array ---- */

/* Where hoisted statements are to put the value of the expression at `span`. That is the target
 * itself, if the expression is all that is assigned to it and `operands`, a list of Expr, do not
 * read it. Otherwise it is a new temporary. */
Array result_array(Scope *scope, Span span, const char *stem, Type type, const Sweep *shape,
                   const GPtrArray *operands);

/* Adds the element and the extents to a list of operands. */
void array_list(GPtrArray *operands, Array array);
