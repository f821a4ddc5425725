/* Recurrences across ranks. */
#pragma once

#include "backend/mpi/nest.h"

struct Scan {
    GPtrArray *scalars;     /* of Symbol: what the loop carries */
    GPtrArray *next;        /* of Symbol: for each, its value after the rank's last trip */
    Block composing;        /* works out what the rank's trips do to them */
    const Stmt *first_pass; /* the loop in that, which has the bounds of the source's */
    Block applying;         /* sets `next` */
    const Expr *sound;      /* then, whether those values can be trusted */
};

/* NULL unless all that the loop carries is reductions, and recurrences whose trips compose. */
const Scan *scan_of(Spmd *spmd, const Stmt *loop);

/* What a rank runs, given the two loops cut to its own trips. */
Block scan_around(Spmd *spmd, const Scan *scan, Block composing, Block loop);
