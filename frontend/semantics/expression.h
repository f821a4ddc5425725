/* From the syntax of an expression to its typed form. */
#pragma once

#include "frontend/semantics/scope.h"

/* A scalar value; while a sweep is open, that may be an element of an array expression. */
const Expr *resolve(Scope *scope, const Syntax *syntax);

/* The same, or a whole array. */
const Expr *resolve_data(Scope *scope, const Syntax *syntax);

/* A scalar of this base type; `what` starts the message if it is not. */
const Expr *resolve_typed(Scope *scope, const Syntax *syntax, BaseType base, const char *what);

/* A scalar INTEGER, even in a sweep; a REAL is truncated, as old programs expect of a subscript. */
const Expr *resolve_index(Scope *scope, const Syntax *syntax, const char *what);
const Expr *as_index(Scope *scope, const Expr *value, Span span, const char *what);

/* A scalar, converted as an assignment converts it. */
const Expr *resolve_as(Scope *scope, const Syntax *syntax, Type type);

/* These keep the source's shape, where the builders of build.h would simplify it. */
const Expr *converted(Scope *scope, const Expr *value, Type type);
const Expr *operator_expr(Scope *scope, Operator op, Span span, const Expr *left,
                          const Expr *right);

/* A node just made, given its place. */
const Expr *placed(const Expr *expr, Span span);

bool is_whole_array(const Expr *expr);

/* The variable that the expression is, or is a part of; else NULL. */
Name *variable_of(const Expr *expr);

/* Fails unless a value can be stored in it. */
void require_writable(Scope *scope, const Expr *expr);

/* The parts of `(items, I = first, last, step)`; `variable` is NULL for any other list. */
typedef struct {
    const Syntax *items, *variable, *first, *last, *step;
} ImpliedDo;

ImpliedDo implied_do_of(Scope *scope, const Syntax *syntax);

/* PRESENT of the OPTIONAL dummy that `value` is, or is part of; else NULL. */
const Expr *presence_of(Scope *scope, const Expr *value);
