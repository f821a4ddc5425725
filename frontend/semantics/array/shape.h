/* The shapes of arrays, as the source sees them. */
#pragma once

#include "frontend/semantics/scope.h"

/* In the AST an allocatable array has one dimension, and variables of its own hold its shape. */
struct Allocation {
    int rank;
    const Expr **lower, **extent, **stride;
    bool has_lower_bounds; /* they may be other than 1 */
};

/* Gives a name, already typed, the shape that ALLOCATE will set. */
void make_allocatable(Scope *scope, Name *name, int rank, bool has_lower_bounds);

int array_rank(const Name *name);

/* These are right anywhere in the unit, whatever has happened to the variables in the bounds.
 * Dimensions count from 0. An extent may be negative for an empty array. */
const Expr *array_lower(Scope *scope, const Name *array, int dimension, Span span);
const Expr *array_upper(Scope *scope, const Name *array, int dimension, Span span);
const Expr *array_extent(Scope *scope, const Name *array, int dimension, Span span);

const Expr *array_element(Scope *scope, const Name *array, const Expr *const *subscripts,
                          Span span);

/* `value`, or 0 if that is greater. */
const Expr *not_negative(Scope *scope, const Expr *value);
