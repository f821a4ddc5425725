/* Source files, and the lines and columns of places in them. */
#include "support/span.h"

#include <string.h>

/* From the line with index `row` on, lines count from `line` of `path`. */
typedef struct {
    uint32_t row;
    int line;
    const char *path;
} Numbering;

struct SourceFile {
    const char *text;
    uint32_t length;
    GArray *line_starts; /* of uint32_t */
    GArray *numberings;  /* of Numbering; never empty */
};

SourceFile *source_file_new(Arena *arena, const char *path, const char *text, size_t length)
{
    SourceFile *file = NEW(arena, SourceFile);
    Numbering natural = {0, 1, arena_strndup(arena, path, strlen(path))};

    file->text = arena_strndup(arena, text, length);
    file->length = (uint32_t)length;
    file->numberings = arena_array(arena, sizeof(Numbering));
    g_array_append_val(file->numberings, natural);
    file->line_starts = arena_array(arena, sizeof(uint32_t));
    for (uint32_t start = 0;;) {
        const char *newline = memchr(text + start, '\n', length - start);

        g_array_append_val(file->line_starts, start);
        if (!newline)
            return file;
        start = (uint32_t)(newline + 1 - text);
    }
}

const char *source_file_text(const SourceFile *file, uint32_t *length)
{
    *length = file->length;
    return file->text;
}

/* The index of the last element that starts with a uint32_t no greater than `key`. */
static uint32_t last_at_most(GArray *sorted, uint32_t key)
{
    size_t size = g_array_get_element_size(sorted);
    uint32_t low = 0, high = sorted->len;

    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2, value;

        memcpy(&value, sorted->data + middle * size, sizeof value);
        if (value <= key)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void source_file_renumber(SourceFile *file, uint32_t offset, const char *path, int line)
{
    Numbering numbering = {last_at_most(file->line_starts, offset), line, path};

    g_array_append_val(file->numberings, numbering);
}

static uint32_t span_row(Span span)
{
    return last_at_most(span.file->line_starts, span.start);
}

static Numbering numbering_of(const SourceFile *file, uint32_t row)
{
    return g_array_index(file->numberings, Numbering, last_at_most(file->numberings, row));
}

const char *span_path(Span span)
{
    return span.file ? numbering_of(span.file, span_row(span)).path : "";
}

int span_line(Span span)
{
    if (!span.file)
        return 0;
    uint32_t row = span_row(span);
    Numbering numbering = numbering_of(span.file, row);

    return numbering.line + (int)(row - numbering.row);
}

int span_column(Span span)
{
    return span.file ? (int)(span.start - span_whole_line(span).start) + 1 : 0;
}

Span span_whole_line(Span span)
{
    const SourceFile *file = span.file;
    uint32_t row = span_row(span);
    const uint32_t *starts = &g_array_index(file->line_starts, uint32_t, row);
    Span line = {file, starts[0], row + 1 < file->line_starts->len ? starts[1] - 1 : file->length};

    if (line.end > line.start && file->text[line.end - 1] == '\r')
        line.end--;
    return line;
}

Span span_join(Span first, Span last)
{
    if (!first.file)
        return last;
    if (last.file != first.file)
        return first;
    return (Span){first.file, MIN(first.start, last.start), MAX(first.end, last.end)};
}

const char *span_text(Arena *arena, Span span)
{
    if (!span.file)
        return "";

    uint32_t end = MAX(span.start, MIN(span.end, span_whole_line(span).end));
    char *text = g_strchomp(arena_strndup(arena, span.file->text + span.start, end - span.start));

    return end < span.end ? arena_printf(arena, "%s ...", text) : text;
}
