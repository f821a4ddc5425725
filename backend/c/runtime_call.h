/* Calls of the functions and macros in backend/runtime/mpi/calls.h. */
#pragma once

#include "backend/c/state.h"

/* A variable goes by address, and any other argument by value. A Hollerith constant is C's own
 * text. */
const char *c_runtime_call(CWriter *writer, const Expr *call);
