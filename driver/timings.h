/* What `doall bench` measured, and its two printed forms. */
#pragma once

#include "support/arena.h"

/* One executable on one number of threads. */
typedef struct {
    const char *path;
    int threads;
    double *seconds;  /* of each run */
    bool same_output; /* byte for byte, as the reference's */
} Contender;

typedef struct {
    const char *reference; /* the command that built the original */
    int runs;
    double confidence, trim; /* as fractions */
    GArray *contenders;      /* of Contender: the original, then the translation on each count */
} Timings;

void timings_text(const Timings *timings, GString *out);
void timings_json(const Timings *timings, GString *out);
