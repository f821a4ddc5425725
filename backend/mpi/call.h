/* Calls that pass distributed arrays. */
#pragma once

#include "backend/mpi/state.h"

/* Whether the expression is a call that needs statements around it. */
bool call_needs_statement(const Spmd *spmd, const Expr *expr);

/* Whether it stores back the copy that made a section of a distributed array contiguous. */
bool copies_back(const Stmt *stmt);

/* The first statement is such a CALL, or assigns such a function's value; the others copy back. */
void translate_call(Spmd *spmd, Block statements, Block *out);

/* ---- For the kinds of procedure that take arrays in their own way ---- */

/* A copy whose operands may be replaced. */
Expr *with_own_operands(Arena *arena, const Expr *expr);

/* The call in such a first statement, whose own expression is such a copy. */
const Expr **call_in(Stmt *stmt);

/* The array, or the section, that an argument passes; NULL if it is no array. */
const Expr *array_passed(const Expr *argument);

/* Makes a new array with the subject's name and these lower bounds, which may be NULL for the
 * argument's own, and with the extents of a `section`. Returns its map, as an argument. */
const Expr *emit_stand_in(Spmd *spmd, const Symbol *subject, const Expr *section, Dimension *bounds,
                          Block *out);
