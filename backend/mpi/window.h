/* Which elements the ranks need for a nest. */
#pragma once

#include "analysis/dependence.h"
#include "backend/mpi/nest.h"

/* Sets `nest->windows` for the references in `block`. With no `graph`, any read of an array may
 * need what the block stores in it. */
void find_windows(Spmd *spmd, Nest *nest, Block block, const DepGraph *graph);

/* Whether the access is to an argument from which a procedure may reach other elements. */
bool access_is_sequence(const Spmd *spmd, const Access *access);

/* A copy of the statement alone, with views in the place of arrays. `trips` has the variable that
 * counts the trips of each loop that is dealt. */
Stmt *stmt_in_windows(Spmd *spmd, const Nest *nest, const Stmt *stmt, const Symbol *const *trips);
