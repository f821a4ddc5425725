/* Reading and judging the answer to a blank. */
#pragma once

#include "backend/course/exercise/mark.h"

/* Marks every blank of the exercise, and leaves in marking->lines those that fill none. */
void mark_blanks(Marking *marking);
