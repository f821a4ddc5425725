/* Array constructors. */
#pragma once

#include "frontend/semantics/array/sweep.h"

/* The element that the open sweep has reached. */
const Expr *sweep_constructor(Scope *scope, const Syntax *syntax);

/* An array of rank 1 with these scalars as its elements, for the expression at `span`. */
Array array_of_values(Scope *scope, Type type, int count, const Expr *const *values, Span span);
