/* Mappings for the arrays that the front end makes for array syntax. */
#pragma once

#include "backend/mpi/state.h"

/* Aligns each that it can with a distributed array that it is copied from or to. */
void align_temporaries(Spmd *spmd, Block block);
