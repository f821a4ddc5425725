/* Building and running programs for an instruction set, which this processor may lack. */
#pragma once

#include "tests/harness.h"

typedef struct {
    const char *cc;       /* a C compiler, as words of sh */
    const char *launcher; /* words to put before one of its programs; often none */
    bool stand_in;        /* `cc` replaces the real intrinsics, so it vouches for no use of them */
} Machine;

/* `simd` is as for --simd. Says so if the set is emulated. NULL, with the test marked as skipped,
 * if neither the processor nor an emulator that is installed can run it. */
const Machine *machine_for(Test *test, const char *simd);
