/* Allocating and releasing arrays. */
#pragma once

#include "frontend/semantics/array/sweep.h"

/* The statements that carry out ALLOCATE or DEALLOCATE. */
Block resolve_allocation(Scope *scope, const Statement *statement);

/* Before any name is completed: notes the arrays that may get lower bounds other than 1. */
void note_lower_bounds(Scope *scope, const Statement *statement);

const Expr *is_allocated(Scope *scope, const Name *array);

/* `lower` is NULL for bounds that start at 1. */
Block allocation_of(Scope *scope, const Name *array, const Expr *const *lower,
                    const Expr *const *extents);
Stmt *deallocation_of(Scope *scope, const Name *array);

/* A new array that hoisted statements allocate and fill with `value` over the sweep. The caller
 * has it deallocated. `*element` is its element in the sweep. */
const Name *hoisted_copy(Scope *scope, const Sweep *sweep, const Expr *value, const Expr **element);
