/* Saying what a nest sends. */
#pragma once

#include "backend/mpi/nest.h"

Note *note_nest(Spmd *spmd, const Nest *nest);

/* For a statement outside any nest. Adds nothing unless it reads a distributed element. */
void note_elements(Spmd *spmd, const Stmt *stmt);
