/* Reading and judging the answer to a blank. */
#pragma once

#include "backend/course/exercise/marking.h"

/* Marks every blank of the exercise, and leaves in marking->lines those that fill none. */
void mark_blanks(Marking *marking);
