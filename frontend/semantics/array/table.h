/* Arrays of constants: initial values, PARAMETERs and constant constructors. */
#pragma once

#include "frontend/semantics/array/sweep.h"

/* Makes `syntax`, a scalar or an array, the initial value of a variable or a PARAMETER. */
void initialize_array(Scope *scope, Symbol *array, const Syntax *syntax);

/* A new PARAMETER of rank 1. */
Array constant_table(Scope *scope, Type type, GArray *runs);

/* The value of an element of a PARAMETER, if its subscripts are constant and within bounds. */
const Expr *constant_element(Scope *scope, const Expr *element);
