/* Evaluating constant expressions. */
#pragma once

#include "frontend/semantics/constant.h"

/* False if the expression is not constant. Fails on overflow and on division by zero. */
bool evaluate_constant(Scope *scope, const Expr *expr, Constant *value);

/* The literal with the expression's value, or NULL if it is not constant. */
const Expr *fold(Scope *scope, const Expr *expr);

/* These fail unless the syntax is constant, with a message that starts with `what`. The second
 * converts as an assignment does. */
int64_t constant_integer(Scope *scope, const Syntax *syntax, const char *what);
const Expr *constant_as(Scope *scope, const Syntax *syntax, Type type, const char *what);
