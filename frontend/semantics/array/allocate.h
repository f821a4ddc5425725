/* Allocating and releasing. An `object` is a whole ALLOCATABLE or POINTER, as resolve_data gives.
 */
#pragma once

#include "frontend/semantics/array/sweep.h"

const Expr *is_allocated(Scope *scope, const Expr *object);

/* `lower` is NULL for bounds that start at 1. */
Block allocation_of(Scope *scope, const Expr *object, const Expr *const *lower,
                    const Expr *const *extents);
Stmt *deallocation_of(Scope *scope, const Expr *object);

/* A new ALLOCATABLE local whose lower bounds are always 1. It is released when the unit returns. */
const Expr *allocatable_temporary(Scope *scope, const char *stem, Type type, int rank);

/* A new POINTER or ALLOCATABLE that can stand for the dummy or the result `model`. */
const Expr *temporary_like(Scope *scope, const char *stem, const Symbol *model);

/* A sweep of the whole array. */
Sweep array_shape(Scope *scope, const Expr *array);

/* What gives an ALLOCATABLE array the shape of the value assigned to it, and the bounds of `source`
 * if the value is that whole array and not NULL. `length`, that of a CHARACTER value, matters if
 * the array's is deferred. No statements, if it is sure to have the shape. */
Block reallocation_of(Scope *scope, const Expr *array, const Sweep *shape, const Expr *source,
                      const Expr *length);

/* Whether the value or its shape would change if the array were reallocated first. */
bool depends_on_allocation(const Expr *array, const Expr *value, const Sweep *shape);
