/* Choosing how a loop runs on the ranks. */
#pragma once

#include "backend/mpi/nest.h"

/* Whether the loop, which lies in `spmd->region`, can run between an exchange and a store. */
Verdict nest_can_hold(Spmd *spmd, const Stmt *loop);

/* These take such a loop. */

/* The best that keeps the trips in no order. It may have neither cuts nor pins. */
Nest *parallel_nest(Spmd *spmd, const Stmt *loop);

/* Where the first obstacle to that is a loop's own recurrence. NULL if they cannot be had. */
Nest *scanned_nest(Spmd *spmd, const Stmt *loop);
Nest *nest_in_turn(Spmd *spmd, const Stmt *loop);

/* Every rank runs all of it. */
Nest *replicated_nest(Spmd *spmd, const Stmt *loop, Verdict obstacle);
