/* Marking an answer file. */
#pragma once

#include "backend/course/exercise/exercise.h"
#include "backend/course/exercise/words.h"
#include "support/diagnostic.h"

typedef enum { MARK_RIGHT, MARK_WRONG, MARK_MISSING } MarkKind;

struct Marking {
    const Exercise *exercise;
    Arena *arena;
    const SourceFile *file;
    GArray *lines;            /* of Phrase: those that fill no blank */
    Diagnostics *diagnostics; /* for a line that cannot be read; there are then no marks */
    GArray *marks;
};

/* `span` is the answer's place, and has no file if it has none. */
void mark(Marking *marking, MarkKind kind, Span span, const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Says what is right, wrong and missing. NULL, having said why, if the file cannot be read. */
Document *exercise_mark(const Exercise *exercise, const SourceFile *file, Diagnostics *diagnostics,
                        bool *all_right);
