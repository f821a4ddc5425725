/* Array expressions, read as the scalar expression for one of their elements.
 *
 * While a sweep is open, `A(2:N) + B` resolves to `A(I1+1) + B(I1)`, and the sweep learns that I1
 * runs from 1 to N-1. What must be worked out first, such as a SUM, is hoisted: it goes into
 * statements that run before the one being read. So sweeps never nest, and all share indices. */
#pragma once

#include "frontend/semantics/scope.h"

struct Sweep {
    int rank;             /* 0 while only scalars have been met */
    const Expr **extents; /* those of the first array met */
    bool scattered;       /* some section's elements may not be adjacent */
};

/* Resolves under a sweep of its own, which it fills in. With NULL, only a scalar will do. */
const Expr *resolve_swept(Scope *scope, const Syntax *syntax, Sweep *sweep);

/* The element that the open sweep has reached: of a whole array, of one with `subscripts` among
 * which is a range, or of a constructor. */
const Expr *sweep_array(Scope *scope, const Expr *array, const Syntax *subscripts, Span span);
const Expr *sweep_constructor(Scope *scope, const Syntax *syntax);

/* Has the open sweep take in an operand of this shape. */
void sweep_join(Scope *scope, const Sweep *shape, Span span);

const Expr *sweep_index(Scope *scope, int dimension);
bool varies_in_sweep(const Scope *scope, const Expr *expr);

/* `body` within a loop for each dimension, the first innermost. */
Stmt *sweep_loops(Scope *scope, const Sweep *sweep, Block body, Span span);

/* The same as implied DOs around an I/O item. */
const Expr *sweep_implied_do(Scope *scope, const Sweep *sweep, const Expr *item);

/* Has a statement run before the one being read. Fails where none can. */
void hoist(Scope *scope, Stmt *stmt, Span span);

/* A variable that gets the value in a hoisted statement. */
const Expr *hoisted_value(Scope *scope, const char *stem, const Expr *value);

/* Hoists the scalar parts that must be evaluated just once: calls, and reads of storage that
 * `written`, which may be NULL, shares. */
const Expr *hoist_scalars(Scope *scope, const Expr *expr, const Symbol *written);

/* Hoists every scalar variable in a section's subscripts, for a call that might change them. */
const Expr *hoist_variables(Scope *scope, const Expr *section);

bool may_share_storage(const Symbol *a, const Symbol *b);
