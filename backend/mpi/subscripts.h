/* Making distributed subscripts linear in the DO variables, so that windows can follow them. */
#pragma once

#include "backend/mpi/state.h"

/* Whether a distributed subscript in the loop has a MOD, or a scalar that the loop assigns. */
bool has_vague_subscripts(Spmd *spmd, Block block);

/* Rewrites the loops within `enclosure`, a statement of the region. It may add tests to that.
 * False if there is nothing to be done. */
bool clarify_subscripts(Spmd *spmd, const Stmt *enclosure);
