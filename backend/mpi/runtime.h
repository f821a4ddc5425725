/* The MPI runtime as text, to be compiled with a user's program. */
#pragma once

#include "support/arena.h"

#define MPI_HEADER_NAME "doall_hpf.h"

/* All of it as one file of C, which needs only mpi.h. */
GString *mpi_runtime_text(Arena *arena);

/* The header for extrinsic procedures in C. */
GString *mpi_header_text(Arena *arena);
