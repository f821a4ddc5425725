/* Statements as each rank runs them. */
#pragma once

#include "backend/mpi/state.h"

void translate_block(Spmd *spmd, Block block, Block *out);

/* An expression that every rank can evaluate, after the statements that this adds. */
const Expr *prepared_value(Spmd *spmd, const Expr *expr, Block *out);
