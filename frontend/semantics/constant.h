/* Values known at translation time. */
#pragma once

#include "frontend/constant.h"
#include "frontend/semantics/scope.h"

/* The INTEGER that has the low bits of `bits`. */
int64_t wrapped(Type type, uint64_t bits);

double _Complex complex_of(double real, double imaginary);
void limit_string(Scope *scope, Span span, int64_t length); /* fails if no constant is so long */
char *blank_string(Scope *scope, Span span, int64_t length);

/* A result before it is rounded. */
typedef long double _Complex Wide;

/* These give `value` the type of `expr`, fail if it does not fit, and otherwise return true.
 * For an INTEGER node, constant_set_real takes the whole part. */
bool constant_set_integer(Scope *scope, const Expr *expr, int64_t integer, Constant *value);
bool constant_set_number(Scope *scope, const Expr *expr, Wide number, Constant *value);
bool constant_set_real(Scope *scope, const Expr *expr, long double real, Constant *value);
bool constant_set_string(const char *bytes, int64_t length, Constant *value);

/* A literal that has a value. A string's bytes must last as long as the AST. */
Expr *constant_expr(Scope *scope, const Constant *value, Span span);

/* Negative, zero or positive. COMPLEX numbers are only equal or not. */
int compare_constants(const Constant *a, const Constant *b);

/* The value that is stored as these bytes, which a string goes on using; and the reverse. */
Constant constant_from_bytes(Type type, const unsigned char *bytes);
void constant_to_bytes(const Constant *value, unsigned char *bytes);

/* A string literal, cut or filled with blanks. */
const Expr *padded_string(Scope *scope, const Expr *string, int64_t length);
