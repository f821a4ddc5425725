/* Marking an answer file. */
#pragma once

#include "backend/course/exercise/exercise.h"
#include "support/diagnostic.h"

/* Says what is right, wrong and missing. NULL, having said why, if the file cannot be read. */
Document *exercise_mark(const Exercise *exercise, const SourceFile *file, Diagnostics *diagnostics,
                        bool *all_right);
