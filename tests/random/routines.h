/* Random routines, and the comparison of some build of them with gfortran's.
 *
 * RANDOM_SEED replaces a test's first seed, and RANDOM_COUNT its number of routines. A routine
 * depends on its own seed alone, which is in its name. */
#pragma once

#include "tests/machine.h"
#include "tests/random/grammar.h"

typedef struct {
    unsigned seed;
    const char *source;
    const char *note; /* shown with a fault */
    GPtrArray *marks; /* as the grammar describes them */
} Routine;

unsigned first_seed(unsigned usual);
unsigned routine_count(unsigned usual);

const Grammar *routines_grammar(const Test *test);

/* A `portable` one calls no math function, which another processor's library may round otherwise.
 */
Routine *routine_new(const Test *test, const Grammar *grammar, const char *rule, unsigned seed,
                     bool portable);

/* Of Routine. */
GPtrArray *routines_new(const Test *test, const char *rule, unsigned seed, unsigned count,
                        bool portable);

/* Writes them to routines.f90. */
void routines_write(const GPtrArray *routines);

/* Writes them, and runs the trials with gfortran's build. */
void routines_record(const Test *test, const GPtrArray *routines);

typedef struct {
    const Machine *machine;
    const char *link_flags;
    bool strict; /* it keeps every rounding */
} Build;

typedef struct {
    const char *faults;     /* each with its routine; empty if there are none */
    unsigned long compared; /* trials, bit for bit */
    unsigned long threaded; /* routines that started threads */
} Replay;

/* Repeats the recorded trials with routines.o. */
Replay routines_replay(const Test *test, const GPtrArray *routines, Build build);
