/* Constants of derived type. A PARAMETER of one is kept as a variable that starts with its value.
 */
#pragma once

#include "frontend/semantics/scope.h"

/* An EXPR_STRUCTURE in which each component has its default, or no value. */
Expr *default_structure(Scope *scope, const Record *record);

/* Gives a variable that keeps its value the defaults of its type, unless it has initial values. */
void start_with_defaults(Scope *scope, Symbol *variable);

/* The constant that a structure, a PARAMETER or a component of one stands for; else NULL. */
const Expr *constant_part(Scope *scope, const Expr *expr);

/* For DATA: `count` elements of a component, from the one referred to, start as `value`. */
void initialize_part(Scope *scope, const Expr *reference, Initializer run);

/* The position of an element, from 0, among those of its own dimensions; -1 if that is not constant
 * or lies outside them. */
int64_t own_position(Scope *scope, const Expr *reference);
