/* The marks that an answer file gathers. */
#pragma once

#include "backend/course/exercise/exercise.h"
#include "backend/course/exercise/words.h"
#include "support/diagnostic.h"

typedef enum { MARK_RIGHT, MARK_WRONG, MARK_MISSING } MarkKind;

typedef struct {
    MarkKind kind;
    int line; /* 0 if it has none */
    const char *text;
} Mark;

struct Marking {
    const Exercise *exercise;
    Arena *arena;
    const SourceFile *file;
    GArray *lines;            /* of Phrase: those that fill no blank */
    Diagnostics *diagnostics; /* for a line that cannot be read; there are then no marks */
    GArray *marks;            /* of Mark */
};

/* `span` is the answer's place, and has no file if it has none. */
void mark(Marking *marking, MarkKind kind, Span span, const char *format, ...) G_GNUC_PRINTF(4, 5);
