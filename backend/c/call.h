/* Calls in C. */
#pragma once

#include "backend/c/expr.h"

/* Of a subroutine or a function. `result` is the room for a CHARACTER function's; else NULL. */
const char *c_call(CWriter *writer, const Expr *call, const Expr *result);

/* Of the procedure with that C name, on the operands of `call`. */
const char *c_call_external(CWriter *writer, const char *name, const Expr *call);
const char *c_arguments(CWriter *writer, const Expr *call); /* just those */

/* Of a function or a statement function that is not CHARACTER. */
Code c_function_value(CWriter *writer, const Expr *call);

/* A statement function's expression, over names for the arguments that prepared lines evaluate. */
const Expr *c_expand(CWriter *writer, const Expr *call);

/* The address of a designator, or that of a copy of any other value. */
const char *c_reference(CWriter *writer, const Expr *expr);
