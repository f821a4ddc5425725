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

/* The file's bytes, with a NUL after them. */
const char *source_file_text(const SourceFile *file, uint32_t *length);

/* Says that the line which starts at `offset` is line `line` of `path`, as cpp's markers do.
 * Offsets must rise from call to call. */
void source_file_renumber(SourceFile *file, uint32_t offset, const char *path, int line);

const char *span_path(Span span);
int span_line(Span span);   /* from 1; 0 without a file */
int span_column(Span span); /* from 1 */
Span span_join(Span first, Span last);
Span span_whole_line(Span span); /* the line that it starts on, without the line's ending */

/* Its bytes as far as the end of the line, then " ..." if it goes on; "" without a file. */
const char *span_text(Arena *arena, Span span);
