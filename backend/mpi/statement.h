/* Statements as each rank runs them. */
#pragma once

#include "backend/mpi/state.h"

void translate_block(Spmd *spmd, Block block, Block *out);
