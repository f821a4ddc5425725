/* Comments in C. The source's keep their bytes, in whatever encoding, and their alignment. */
#include "backend/c/fold.h"
#include "backend/c/state.h"

#include <string.h>

typedef struct {
    const char *start, *end; /* without blanks at its end */
} Line;

/* Parts the characters that would open or close a comment, or spell a trigraph. */
static void append_harmless(GString *out, const char *text, const char *end)
{
    const char *start = text;

    for (const char *c = text + 1; c < end; c++) {
        bool slash = *c == '/' && (c[-1] == '*' || c[-1] == '?');

        if (slash || (*c == '*' && c[-1] == '/')) {
            g_string_append_len(out, start, c - start);
            g_string_append_c(out, ' ');
            start = c;
        }
    }
    g_string_append_len(out, start, end - start);
}

/* `.. Local Scalars ..` and `..`, which stood around declarations that are now elsewhere. */
static bool is_section_mark(Line line)
{
    const char *words = line.start + strspn(line.start, " ");

    return line.end - words >= 2 && memcmp(words, "..", 2) == 0 && words[2] != '.' &&
           memcmp(line.end - 2, "..", 2) == 0;
}

/* Of Line: those worth keeping, with blank ones only between others, and never two together. */
static GArray *lines_of(const char *text)
{
    GArray *lines = g_array_new(false, false, sizeof(Line));
    bool gap = false;

    for (const char *next = text; *next;) {
        Line line = {next, next + strcspn(next, "\n")};

        next = line.end + (*line.end == '\n');
        /* Doxygen's mark after Fortran's. */
        line.start += line.start[0] == '>' && (line.start + 1 == line.end || line.start[1] == ' ');
        while (line.end > line.start && g_ascii_isspace(line.end[-1]))
            line.end--;
        if (line.end == line.start) {
            gap = lines->len > 0;
        } else if (!is_section_mark(line)) {
            g_array_append_vals(lines, &(Line){line.start, line.start}, gap);
            g_array_append_val(lines, line);
            gap = false;
        }
    }
    return lines;
}

static void put_comment(CWriter *writer, const char *text)
{
    g_autoptr(GArray) lines = lines_of(text);
    GString *out = writer->function->text;
    size_t margin = SIZE_MAX;

    for (guint i = 0; i < lines->len; i++) {
        Line line = g_array_index(lines, Line, i);

        if (line.end > line.start)
            margin = MIN(margin, strspn(line.start, " \t"));
    }
    for (guint i = 0; i < lines->len; i++) {
        Line line = g_array_index(lines, Line, i);

        for (int k = 0; k < writer->function->depth; k++)
            g_string_append_len(out, "    ", INDENT_WIDTH);
        g_string_append(out, i == 0 ? "/* " : line.end > line.start ? " * " : " *");
        if (line.end > line.start)
            append_harmless(out, line.start + margin, line.end);
        g_string_append(out, i + 1 == lines->len ? " */\n" : "\n");
    }
}

void c_source_comment(CWriter *writer, const char *text)
{
    c_blank_line(writer);
    put_comment(writer, text);
}

void c_comment(CWriter *writer, const char *text)
{
    int room = LINE_WIDTH - INDENT_WIDTH * writer->function->depth - (int)strlen("/*  */");
    char *lines = arena_strndup(writer->arena, text, strlen(text)), *line = lines, *blank = NULL;

    for (char *c = lines; *c; c++) {
        if (*c == '\n')
            line = c + 1;
        else if (*c == ' ')
            blank = c;
        if (c - line >= room && blank && blank > line) {
            *blank = '\n';
            line = blank + 1;
        }
    }
    put_comment(writer, lines);
}
