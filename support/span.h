/* Source files, and places in them. Source is bytes: no encoding is assumed. */
#pragma once

#include "support/arena.h"

typedef struct SourceFile SourceFile;

/* The bytes [start, end) of a file. `file` is NULL for what doall made up. */
typedef struct {
    const SourceFile *file;
    uint32_t start, end;
} Span;

/* Copies `text`. */
SourceFile *source_file_new(Arena *arena, const char *path, const char *text, size_t length);

const char *span_path(Span span);
int span_line(Span span);   /* from 1; 0 without a file */
int span_column(Span span); /* from 1 */
Span span_join(Span first, Span last);
