/* The initializers that DATA statements become. */
#pragma once

#include "backend/c/state.h"

/* For a variable that has initial values. */
const char *c_initial_value(CWriter *writer, const Symbol *variable);

/* A string constant, padded or cut to the length of `type`. */
const char *c_initial_string(CWriter *writer, Type type, const Expr *value);

/* One value, as an initializer. */
const char *c_constant(CWriter *writer, Type type, const Expr *value);
