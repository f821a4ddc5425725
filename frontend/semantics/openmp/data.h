/* The data clauses of OpenMP, as variables and assignments. */
#pragma once

#include "frontend/semantics/openmp/clauses.h"

/* What runs around a construct's own statements. */
typedef struct {
    Block start;   /* in each thread, before them */
    Block last;    /* in the thread that has run the last trip or section */
    Block combine; /* in each thread, after them, one at a time */
    Block finish;  /* in each thread, last of all */
} DataCode;

void mark_threadprivate(Scope *scope, const Clauses *clauses);

/* Before a parallel region: sets aside the values that COPYIN hands to each thread. */
Block data_stage(Scope *scope, const Clauses *clauses);

/* From `data_open` to `data_close`, a variable that needs both its copy and its original goes by
 * its copy. */
DataCode data_open(Scope *scope, const Clauses *clauses);
void data_close(Scope *scope, const Clauses *clauses);

/* Of Symbol: those that are PRIVATE and need no more than a declaration of their own. */
GPtrArray *data_privates(Scope *scope, const Clauses *clauses);

/* Adds what is private to a parallel region without being listed: the variables of its loops, the
 * temporaries of its statements, which are the names from number `first_name` on, and under
 * DEFAULT (PRIVATE) the rest. */
void data_add_implied(Scope *scope, const Clauses *clauses, guint first_name, OpenMp *region);
