/* The shapes of arrays, as the source sees them. */
#pragma once

#include "frontend/semantics/scope.h"

/* Gives a name, already typed, the dimensions that it is declared with. */
void resolve_shape(Scope *scope, Name *name);

/* Refuses constant bounds with which the position of an element could overflow. */
void check_shape_fits(Scope *scope, const Symbol *array, const Dimension *dimensions, int rank);

/* `array` is a whole array, as resolve_data gives it: a name, or EXPR_WHOLE for such as P(I)%X. */
int array_rank(const Expr *array);

/* Whether it is known that its elements are adjacent. */
bool array_is_contiguous(const Expr *array);

/* These are right anywhere in the unit, whatever has happened to the variables in the bounds.
 * Dimensions count from 0. An extent may be negative for an empty array. */
const Expr *array_lower(Scope *scope, const Expr *array, int dimension, Span span);
const Expr *array_upper(Scope *scope, const Expr *array, int dimension, Span span);
const Expr *array_extent(Scope *scope, const Expr *array, int dimension, Span span);

const Expr *array_element(Scope *scope, const Expr *array, const Expr *const *subscripts,
                          Span span);

/* If `syntax`, which a sweep has resolved to `element`, is a whole array: that array. Else NULL. */
const Expr *whole_swept(Scope *scope, const Syntax *syntax, const Expr *element);

/* `value`, or 0 if that is greater. */
const Expr *not_negative(Scope *scope, const Expr *value);
