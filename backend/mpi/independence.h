/* What the trips of a loop share, and what that asks of the ranks. Each loop lies within `root`,
 * or is it. */
#pragma once

#include "backend/mpi/nest.h"

/* NULL unless INDEPENDENT stands before it, or it is a DO CONCURRENT. */
const Assertion *assertion_on(const Spmd *spmd, const Stmt *loop);

/* Whether it allocates or frees an array that the front end made and that is not distributed. */
bool manages_own_temporary(const Stmt *stmt);

/* Whether each rank may run the whole of `root` for its own trips of the cut, at the same time. */
Verdict trips_may_run_apart(Spmd *spmd, const Stmt *root, const Cut *cut);

/* The same, but one rank after another. */
bool trips_may_run_in_turn(Spmd *spmd, const Stmt *root, const Stmt *loop);

/* Whether no trip of `loop` needs an element that another has stored, or stores it again. */
Verdict arrays_stay_within_trips(Spmd *spmd, const Stmt *root, const Stmt *loop);

/* Whether the nest only accumulates into the variable, in a way that the runtime can join. */
bool is_reduced(Spmd *spmd, const Stmt *root, const Symbol *variable, Reduction *reduction);

/* Once the cuts are chosen: lists the reductions, and what is carried, shared and put out. */
Verdict settle_variables(Spmd *spmd, Nest *nest);
