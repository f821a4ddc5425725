/* What the parts of `doall check` share. */
#pragma once

#include "backend/check/compare.h"
#include "backend/report/terminal.h"
#include "driver/options.h"

typedef struct {
    Options *options;
    const Program *program;
    const char *folder;                 /* for what is built */
    const char *original, *translation; /* the executables or libraries there */
    const char *reference;              /* the command that builds the original */
    GPtrArray *linked;                  /* what the translation is linked with */
    const GArray *threads;              /* of int: the counts to try */
    Tolerance tolerance;
    const GString *input;
    Terminal report;
} Check;

/* Builds the translation under other options than the user's, or the same. NULL, having said why,
 * on failure. */
const Plan *check_build(const Check *check, const PlanOptions *options);

/* Runs the case that differed on the translation as it now stands. True if it still differs. */
typedef bool Retrial(const Check *check, void *failure);

/* Reports which loop and which of its transforms makes the difference. `plan` is of the build that
 * differed. It leaves some other build in its place. False if one failed. */
bool bisect(const Check *check, const Plan *plan, Retrial *differs, void *failure);

/* Each reports, and returns whether all agreed. `names` ends with NULL, or is NULL for all. */
bool check_program(Check *check);
bool check_routines(Check *check, const char *const *names);

/* "1, 2 and 3 threads" */
const char *threads_text(const Check *check);

/* "ends with status 2"; for a wait status. */
const char *ending_text(Arena *arena, int status);
