/* Calls that pass distributed arrays. */
#pragma once

#include "backend/mpi/state.h"

/* Whether the expression is a call that needs statements around it. */
bool call_needs_statement(const Spmd *spmd, const Expr *expr);

/* Whether it stores back the copy that made a section of a distributed array contiguous. */
bool copies_back(const Stmt *stmt);

/* The first statement is such a CALL, or assigns such a function's value; the others copy back. */
void translate_call(Spmd *spmd, Block statements, Block *out);
