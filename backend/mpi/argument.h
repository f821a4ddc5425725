/* What the calls of all kinds of procedure share. */
#pragma once

#include "backend/mpi/state.h"

bool is_intrinsic(const Expr *expr, Intrinsic intrinsic);

/* A copy whose operands may be replaced. */
Expr *with_own_operands(Arena *arena, const Expr *expr);

/* The call in a CALL, or in the assignment of a function's value. The statement's own expression is
 * such a copy. */
const Expr **call_in(Stmt *stmt);

/* The array, or the section, that an argument passes; NULL if it is no array. */
const Expr *array_passed(const Expr *argument);

/* Makes a new array with the subject's name and these lower bounds, which may be NULL for the
 * argument's own, and with the extents of a `section`. Returns its map, as an argument. */
const Expr *emit_stand_in(Spmd *spmd, const Symbol *subject, const Expr *section, Dimension *bounds,
                          Block *out);
