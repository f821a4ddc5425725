/* Loops for the tests of the machines that run them. */
#pragma once

#include "backend/machines/simulation.h"
#include "tests/harness.h"

/* MACHINE_LOOPS=25 tries 25 times as many random loops. */
int scale(void);

/* Of the fragment's first loop. */
Region *region_of(const Test *test, const char *fragment);

/* A loop over I with scalars, IFs, steps, recurrences and irregular subscripts. If `nested`, it may
 * lie in another loop and use matrices. */
const char *random_loop(const Test *test, GRand *random, bool nested);

/* Fails if it has a fault. Returns whether it ran. */
bool expect_agreement(const char *loop, const Simulation *simulation);
