/* Calls of ScaLAPACK and the PBLAS with distributed arrays. */
#pragma once

#include "backend/mpi/state.h"

/* Whether it calls a routine of the library, with a distributed matrix among its arguments. */
bool is_scalapack(const Spmd *spmd, const Expr *call);

void note_scalapack_call(Spmd *spmd, const Expr *call);

/* Its arrays are plain ones or tokens by now. */
void translate_scalapack_call(Spmd *spmd, Stmt *stmt, Block *out);
