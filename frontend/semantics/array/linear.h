/* INTEGER expressions as sums of terms: enough algebra to compare subscripts, and to keep those
 * that are made from sections as plain as a person would write them. */
#pragma once

#include "frontend/semantics/scope.h"

/* The same value with its like terms gathered: `(I - 1) + (N - 2) - N` is `I - 3`. */
const Expr *simplified(Scope *scope, const Expr *expr);

/* These simplify their results. */
const Expr *sum_of(Scope *scope, const Expr *a, const Expr *b);
const Expr *difference_of(Scope *scope, const Expr *a, const Expr *b);

/* Whether `a - b` is constant, given the values of PARAMETERs, and if so its value. */
bool constant_difference(const Expr *a, const Expr *b, int64_t *difference);
bool same_value(const Expr *a, const Expr *b);

/* Whether `expr` is `factor*variable` plus terms that do not mention the variable. */
bool linear_in(const Expr *expr, const Symbol *variable, int64_t *factor);

/* `expr` with all the `variables` replaced at once, and the sums that held them simplified. */
const Expr *substituted(Scope *scope, const Expr *expr, int count, const Symbol *const *variables,
                        const Expr *const *values);
