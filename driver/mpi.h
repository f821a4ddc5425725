/* What --mpi needs of the machine: Open MPI, found through $MPICC or else mpicc. On failure each
 * function says why, and returns false. */
#pragma once

#include "driver/options.h"
#include "driver/output.h"

/* Adds the folder of mpif.h to those of INCLUDE, if MPI is installed. */
void mpi_find_includes(Options *options);

/* What to write in a folder: the runtime's header, and then the runtime, as doall_hpf.c. */
enum { MPI_FILES = 2 };
void mpi_runtime_files(Arena *arena, const char *folder, Output files[MPI_FILES]);

/* Add the flags for C that uses MPI and that header, and for linking. */
bool mpi_add_compile_flags(const Options *options, const char *folder, GPtrArray *words);
bool mpi_add_link_flags(const Options *options, GPtrArray *words);

/* Runs a command line on some ranks of this host, and gives its exit status. With a `graph`, the
 * program writes its communication graph there. */
Status mpi_launch(const Options *options, int ranks, const char *graph, const GPtrArray *command);
