/* The answer that is a rewritten loop. */
#pragma once

#include "backend/course/exercise/exercise.h"

enum { SMALLEST_SIZE = 4 }; /* of N, for which the answer must be right */

/* Makes that the exercise's open answer: statements that compute what the source does, in vector
 * loops. `depth` is that of the source's nest. */
void ask_for_vector_loops(Exercise *exercise, int depth, const char *solution);
