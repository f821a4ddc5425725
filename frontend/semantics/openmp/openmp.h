/* The source's own OpenMP directives, as STMT_OPENMP constructs around its statements. */
#pragma once

#include "frontend/semantics/body.h"

typedef struct OpenMpReader OpenMpReader;
OpenMpReader *openmp_reader_new(Body *body);

/* Before each statement: closes the constructs that the last one has ended, and acts on the
 * directives between the two. */
void openmp_read(OpenMpReader *reader, const Statement *next);

/* Once the labels are settled: reports constructs that are open, or that a branch crosses. */
void openmp_finish(OpenMpReader *reader);
