/* A unit's static functions. Each is written when it is first called for. */
#pragma once

#include "backend/c/state.h"

void c_helper_statement(CWriter *writer, const Helper *helper);
const char *c_statement_function_call(CWriter *writer, const Expr *call);

/* The name of a function that stands for an intrinsic where it is passed as an argument. */
const char *c_intrinsic_wrapper(CWriter *writer, const Symbol *intrinsic);
