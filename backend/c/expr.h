/* Numeric and LOGICAL expressions in C. */
#pragma once

#include "backend/c/state.h"

typedef enum {
    BINDS_LOOSELY, /* a conditional, or an operation on bits: always put in parentheses */
    BINDS_OR,
    BINDS_AND,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_UNARY,
    BINDS_PRIMARY,
} Precedence;

typedef struct {
    const char *text;
    Precedence precedence;
} Code;

Code c_code(CWriter *writer, const Expr *expr);

/* In parentheses unless it binds at least so tightly. */
const char *c_within(CWriter *writer, Code code, Precedence least);

Code c_primary(const char *text);
Code c_cast(CWriter *writer, Type type, Code code);

/* `function(operands)`, evaluating them from left to right. */
Code c_apply(CWriter *writer, const char *function, const Expr *expr);

/* C evaluates arguments in any order. If several operands have effects, this is `expr` with names
 * in their place. */
const Expr *c_in_order(CWriter *writer, const Expr *expr);

/* The copy of a generic function of the run-time library for a type, or for its parts. */
const char *c_generic(CWriter *writer, const char *function, Type type);

/* The function of C's math library for a REAL or COMPLEX type. */
const char *c_math(CWriter *writer, const char *function, Type type);

const char *c_operator(Operator op); /* with a blank on each side */

/* Whether C's operator of that name gives Fortran's result. */
bool c_has_operator(const CWriter *writer, const Expr *binary);

/* Whether that operand of a sum is a product in parentheses, which a C compiler would fuse. */
bool c_must_round(const CWriter *writer, const Expr *binary, int index);
