/* The lengths of strings, for temporaries that are to hold them. */
#pragma once

#include "frontend/semantics/scope.h"

/* LEN of a string or of the elements of an array, as far as possible without evaluating any. */
const Expr *string_length(Scope *scope, const Expr *string);

/* Its type, with a length that can be evaluated here. */
Type type_of_value(Scope *scope, const Expr *value);

/* The size of one value of such a type, as an INTEGER*8. */
const Expr *bytes_of(Scope *scope, Type type);
