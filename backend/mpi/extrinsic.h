/* Calls of procedures that run on each rank alone, with its pieces of the arrays. */
#pragma once

#include "backend/mpi/state.h"

bool is_extrinsic(const Expr *call);

/* Its arrays are plain ones or tokens by now. */
void translate_extrinsic_call(Spmd *spmd, Stmt *stmt, Block *out);
