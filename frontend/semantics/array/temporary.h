/* Arrays that hold a value for the length of one statement. */
#pragma once

#include "frontend/semantics/array/sweep.h"

/* A new array, with bounds from 1, that is there from now until the statement is done. */
Array hoisted_array(Scope *scope, const char *stem, Type type, const Sweep *shape);

/* A new array that hoisted statements fill with the value. */
Array hoisted_duplicate(Scope *scope, Array value);

/* The statement that stores `value`, an element, in each element of `array`. */
Block array_filling(Scope *scope, Array array, const Expr *value, Span span);

/* A new array of constants, or of few variables, whose `extents` are constant. */
Array fixed_array(Scope *scope, const char *stem, Type type, const Sweep *shape);
