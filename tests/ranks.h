/* Running programs on the ranks of this host. */
#pragma once

#include "tests/harness.h"

/* Skips the test, and returns false, if Open MPI is not installed. */
bool has_mpi(Test *test);

/* Builds ./program from the arguments. The runtime is compiled once for each test. */
void build_for_ranks(const Test *test, const char *flags, const char *source,
                     const char *c_sources);

/* Runs ./program; `rest` ends the command line. */
Outcome run_on_ranks(const Test *test, int ranks, const char *rest);

/* Checks what it prints on each number of ranks from `fewest` to 4. */
void expect_on_ranks(const Test *test, const char *what, int fewest, const char *rest,
                     const char *expected);
