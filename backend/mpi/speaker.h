/* What only the first rank does: input, output, clocks and random numbers. */
#pragma once

#include "backend/mpi/state.h"

/* Whether its result may differ from rank to rank, or its effect is to happen once. */
bool intrinsic_is_spoken(Intrinsic intrinsic);

/* Gives an expression that every rank can evaluate, after the statements that it adds. */
typedef const Expr *Preparation(Spmd *spmd, const Expr *expr, Block *out);

/* An I/O statement, a PAUSE, or one that calls such an intrinsic and does no more than keep its
 * value. */
void translate_spoken(Spmd *spmd, const Stmt *source, Preparation *prepare, Block *out);
