/* Evaluating constant expressions. */
#pragma once

#include "frontend/semantics/scope.h"

typedef struct {
    Type type;
    int64_t integer;        /* INTEGER, and LOGICAL as 0 or 1 */
    double _Complex number; /* REAL and COMPLEX, rounded to the kind */
    const char *bytes;      /* CHARACTER */
    int length;
} Constant;

int64_t largest_integer(Type type);

/* The INTEGER that has the low bits of `bits`. */
int64_t wrapped(Type type, uint64_t bits);

/* False if the expression is not constant. Fails on overflow and on division by zero. */
bool evaluate_constant(Scope *scope, const Expr *expr, Constant *value);

/* The literal with the expression's value, or NULL if it is not constant. */
const Expr *fold(Scope *scope, const Expr *expr);

/* A literal that has a value. A string's bytes must last as long as the AST. */
Expr *constant_expr(Scope *scope, const Constant *value, Span span);

/* Negative, zero or positive. COMPLEX numbers are only equal or not. */
int compare_constants(const Constant *a, const Constant *b);

/* The number that is stored as these bytes. */
Constant constant_from_bytes(Type type, const unsigned char *bytes);

/* A string literal, cut or filled with blanks. */
const Expr *padded_string(Scope *scope, const Expr *string, int64_t length);

/* These fail unless the syntax is constant, with a message that starts with `what`. The second
 * converts as an assignment does. */
int64_t constant_integer(Scope *scope, const Syntax *syntax, const char *what);
const Expr *constant_as(Scope *scope, const Syntax *syntax, Type type, const char *what);
