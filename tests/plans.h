/* Checking the planner against comments in a Fortran file. */
#pragma once

#include "tests/harness.h"

/* A DO statement may end with `! plan: vector reorder -threads`: words that its remark must have
 * for AVX2, or after a minus must lack. `path` is from the top of the project. Returns how many
 * words there were. */
guint expect_commented_plans(Test *test, const char *path);
