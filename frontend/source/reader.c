/* Reads a file line by line: the columns of fixed form, the ampersands of free form, comments,
 * directives, cpp's line markers and INCLUDE. */
#include "frontend/source/reader.h"

#include "frontend/restraint.h"
#include "frontend/source/directive.h"
#include "frontend/source/stray.h"
#include "support/embed.h"
#include "support/file.h"
#include "support/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    LABEL_COLUMNS = 5,
    CONDITION_LENGTH = 2,
    CARD_COLUMNS = 72,
    DEEPEST_INCLUDE = 64,
    MOST_INCLUDES = 100000,
};

typedef struct {
    Gatherer gatherer;
    DirectiveReader directives;
    const Dialect *dialect;
    GPtrArray *open_paths; /* the file being read, after those that include it */
    size_t bytes_read;
    int includes;
    bool continued; /* the last line of code ended with `&` */
    bool gave_up;
} Reader;

static void read_file(Reader *reader, const char *path, const char *text, size_t length);

static Span span_of(const Reader *reader, uint32_t start, uint32_t end)
{
    return (Span){reader->gatherer.file, start, end};
}

static void give_up(Reader *reader, Span span, const char *message)
{
    diagnose_error(reader->gatherer.diagnostics, span, "%s", message);
    reader->gave_up = true;
}

/* ---- Comments, directives and line markers ---- */

static bool starts_with(const char *text, const char *word)
{
    return g_ascii_strncasecmp(text, word, strlen(word)) == 0;
}

/* The last column of fixed form; negative for no limit. */
static int last_column(const Reader *reader)
{
    return reader->dialect->fixed_line_length ? reader->dialect->fixed_line_length : CARD_COLUMNS;
}

/* Where fixed form cuts the line whose first column is just before `start`; else 0. */
static uint32_t card_end(const Reader *reader, uint32_t start, uint32_t end)
{
    if (!reader->gatherer.statement.fixed_form || span_column(span_of(reader, start, start)) != 2)
        return 0;
    return last_column(reader) < 0 ? end : start - 1 + last_column(reader);
}

/* `start` is just after the comment's marker. */
static void read_comment(Reader *reader, uint32_t start, uint32_t end)
{
    const char *text = reader->gatherer.text, *sentinel = text + start;

    if (end - start >= 4 && (sentinel[0] == '$' || sentinel[3] == '$'))
        directives_take_line(&reader->directives, reader->dialect, start, end,
                             card_end(reader, start, end));
    if (reader->dialect->openmp && starts_with(sentinel, "$OMP"))
        return;
    if (end - start > 4 && sentinel[3] == '$') {
        const char *word = text + skip_blanks(text, start + 4, end);
        bool is_vendor = starts_with(sentinel, "DIR") || starts_with(sentinel, "GCC") ||
                         starts_with(sentinel, "DEC");

        if (is_vendor ? starts_with(word, "IVDEP")
                      : starts_with(sentinel, "HPF") && starts_with(word, "INDEPENDENT")) {
            reader->gatherer.independent = true;
            return;
        }
    }
    if (comment_restraints(sentinel, end - start) == RESTRAIN_MISSPELT)
        diagnose_error(reader->gatherer.diagnostics, span_of(reader, start, end),
                       "doall's directives are !DOALL$ SERIAL and !DOALL$ STRICT");
    gather_comment(&reader->gatherer, start, end);
}

/* Under OpenMP, `!$` before code counts as two blanks. `start` is at the comment's marker. */
static bool is_conditional(const Reader *reader, uint32_t start, uint32_t end)
{
    const char *text = reader->gatherer.text;
    uint32_t at = start + CONDITION_LENGTH;

    if (!reader->dialect->openmp || at > end || text[start + 1] != '$')
        return false;
    if (!reader->gatherer.statement.fixed_form)
        return at == end || is_blank(text[at]) || (reader->continued && text[at] == '&');
    while (at < MIN(end, start + LABEL_COLUMNS) && (text[at] == ' ' || g_ascii_isdigit(text[at])))
        at++;
    return at == MIN(end, start + LABEL_COLUMNS) || text[at] == '\t';
}

/* Reads `# 12 "file"`, which numbers the line that starts at `next`. */
static void read_line_marker(Reader *reader, uint32_t start, uint32_t end, uint32_t next)
{
    Gatherer *gatherer = &reader->gatherer;
    const char *text = gatherer->text, *number = text + skip_blanks(text, start + 1, end);
    const char *open = memchr(text + start, '"', end - start);
    const char *close = open ? open + 1 : text + end;

    while (close < text + end && *close != '"')
        close += close[0] == '\\' && close + 1 < text + end ? 2 : 1;
    if (g_ascii_isdigit(*number) && close < text + end) {
        g_autofree char *escaped = g_strndup(open + 1, close - open - 1);
        char *path = arena_own(gatherer->arena, g_strcompress(escaped), g_free);
        long line = strtol(number, NULL, 10);

        source_file_renumber(gatherer->file, next, path, (int)MIN(line, INT_MAX / 2));
    } else if (!reader->dialect->preprocessed || reader->open_paths->len > 1) {
        give_up(reader, span_of(reader, start, end),
                "this line is for the C preprocessor; give the file an upper-case extension "
                "(.F, .F90) or use -cpp");
    }
}

/* ---- INCLUDE ---- */

static char *find_in(const char *folder, const char *name)
{
    g_autofree char *path = g_path_is_absolute(name) || strcmp(folder, ".") == 0
                                ? g_strdup(name)
                                : g_build_filename(folder, name, NULL);

    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

/* Looks beside the files being read, from the innermost out, and then along the -I paths. */
static char *find_include(const Reader *reader, const char *name)
{
    const char *const *folders = reader->dialect->include_paths;
    char *path = NULL;

    for (guint i = reader->open_paths->len; i > 0 && !path; i--) {
        g_autofree char *folder = g_path_get_dirname(reader->open_paths->pdata[i - 1]);

        path = find_in(folder, name);
    }
    for (; folders && *folders && !path; folders++)
        path = find_in(*folders, name);
    return path;
}

static const char *include_obstacle(Reader *reader, const char *name, const char *path)
{
    Arena *arena = reader->gatherer.arena;

    if (!path)
        return arena_printf(arena, "cannot find the INCLUDE file '%s'; name its folder with -I",
                            name);
    if (g_ptr_array_find_with_equal_func(reader->open_paths, path, g_str_equal, NULL))
        return arena_printf(arena, "'%s' includes itself", name);
    if (reader->open_paths->len > DEEPEST_INCLUDE)
        return arena_printf(arena, "INCLUDE files nest more than %d deep", DEEPEST_INCLUDE);
    if (++reader->includes > MOST_INCLUDES)
        return arena_printf(arena, "more than %d INCLUDE lines", MOST_INCLUDES);
    return NULL;
}

EMBED_TEXT(omp_lib_text, "frontend/source/omp_lib.inc");

static void include(Reader *reader, Literal name)
{
    char *path = arena_own(reader->gatherer.arena, find_include(reader, name.bytes), g_free);
    const char *obstacle = include_obstacle(reader, name.bytes, path);
    g_autoptr(GString) text = g_string_new(NULL);

    if (path && reader->dialect->files_read)
        g_ptr_array_add(reader->dialect->files_read, path);
    /* Open MPI's mpif.h includes this for MPI_SIZEOF alone, which it declares for REAL(16) too. */
    if (strcmp(name.bytes, "mpif-sizeof.h") == 0)
        return;
    if (!path && strcmp(name.bytes, "omp_lib.h") == 0)
        read_file(reader, name.bytes, omp_lib_text, strlen(omp_lib_text));
    else if (obstacle)
        give_up(reader, name.span, obstacle);
    else if (read_path(path, text, LARGEST_SOURCE - MIN(reader->bytes_read, LARGEST_SOURCE)))
        read_file(reader, path, text->str, text->len);
    else
        give_up(reader, name.span,
                read_failure(reader->gatherer.arena, path, errno, LARGEST_SOURCE));
}

/* Acts on the statement so far if it is an INCLUDE line. */
static void follow_include(Reader *reader)
{
    Gatherer *gatherer = &reader->gatherer;
    const SourceStatement *statement = &gatherer->statement;

    if (statement->length != 8 || memcmp(statement->text, "INCLUDE'", 8) != 0 ||
        gather_is_in_literal(gatherer))
        return;
    Literal name = g_array_index(statement->literals, Literal, 0);

    gatherer->directives = (Directive *)statement->directives;
    gather_discard(gatherer);
    include(reader, name);
}

/* ---- Fixed form ---- */

/* The fields of a fixed-form line, as offsets. */
typedef struct {
    uint32_t label_end, code;
    bool continuation;
} Card;

/* A tab among the first columns skips to the code; a digit after it marks a continuation. */
static Card split_card(const char *text, uint32_t start, uint32_t end)
{
    uint32_t sixth = start + LABEL_COLUMNS;

    for (uint32_t at = start; at <= sixth && at < end; at++) {
        if (text[at] == '\t') {
            bool continuation = at + 1 < end && text[at + 1] >= '1' && text[at + 1] <= '9';

            return (Card){at, at + 1 + continuation, continuation};
        }
    }
    if (end <= sixth)
        return (Card){end, end, false};
    return (Card){sixth, sixth + 1, !is_blank(text[sixth]) && text[sixth] != '0'};
}

static const char *label_field_complaint(Arena *arena, const char *text)
{
    if (!g_ascii_isgraph(text[0]))
        return character_complaint(arena, text);
    if (g_ascii_toupper(text[0]) == 'D' && !g_ascii_isalpha(text[1]))
        return "a D line needs -fd-lines-as-code or -fd-lines-as-comments";
    return "in fixed form, columns 1 to 5 hold only a label; if this file is in free form, use "
           "--free-form (-ffree-form) or name it .f90";
}

static bool check_label_field(Reader *reader, uint32_t start, uint32_t end)
{
    const char *text = reader->gatherer.text;

    for (uint32_t at = start; at < end; at++) {
        if (!g_ascii_isdigit(text[at]) && !is_blank(text[at])) {
            give_up(reader, span_of(reader, at, at + 1),
                    label_field_complaint(reader->gatherer.arena, text + at));
            return false;
        }
    }
    return true;
}

/* What follows the last column is meant to be a card's number, but may be code that did not fit. */
static void note_overflow(Reader *reader, Span rest, int columns)
{
    Gatherer *gatherer = &reader->gatherer;
    uint32_t start = skip_blanks(gatherer->text, rest.start, rest.end), end = rest.end;

    if (start == end || gatherer->text[start] == '!')
        return;
    gatherer->statement.cut_column = columns;
    if (strcspn(gatherer->text + start, "+*(),=\n") < end - start)
        diagnose_warning(gatherer->diagnostics, span_of(reader, start, end),
                         "this is ignored, since lines end at column %d; see -ffixed-line-length-N",
                         columns);
}

static void read_fixed_line(Reader *reader, uint32_t start, uint32_t line_end)
{
    Gatherer *gatherer = &reader->gatherer;
    const char *text = gatherer->text;

    bool debugging = text[start] == 'D' || text[start] == 'd';
    bool conditional = strchr("Cc*!", text[start]) && is_conditional(reader, start, line_end);
    uint32_t ignored =
        conditional ? CONDITION_LENGTH : debugging && reader->dialect->d_lines_as_code;

    if (start < line_end && !conditional &&
        (strchr("Cc*!", text[start]) || (debugging && reader->dialect->d_lines_as_comments))) {
        read_comment(reader, start + 1, line_end);
        return;
    }
    int columns = last_column(reader);
    Card card = split_card(text, start, line_end);
    uint32_t width = columns < 0 ? line_end - card.code : MAX(columns, 7) - LABEL_COLUMNS - 1U;
    uint32_t end = MIN(line_end, card.code + width);
    uint32_t first = skip_blanks(text, start + ignored, end);

    if (first == end)
        return;
    if (text[first] == '!' && !(card.continuation && first + 1 == card.code)) {
        read_comment(reader, first + 1, line_end);
        return;
    }
    if (!check_label_field(reader, first, card.label_end))
        return;
    directives_finish(&reader->directives);
    if (!card.continuation) {
        gather_finish(gatherer);
        if (first < card.label_end)
            gather_label(gatherer, first, card.label_end);
    } else if (first < card.label_end) {
        diagnose_error(gatherer->diagnostics, span_of(reader, first, card.code),
                       "a continuation line cannot have a label; code starts in column 7");
    }
    size_t comments = gatherer->comments->len + gatherer->waiting->len;

    gather_code(gatherer, card.code, end);
    if (gatherer->comments->len == comments)
        note_overflow(reader, (Span){gatherer->file, end, line_end},
                      (int)width + LABEL_COLUMNS + 1);
    gather_padding(gatherer, (int)(card.code + width - end));
    follow_include(reader);
}

/* ---- Free form ---- */

static void read_free_line(Reader *reader, uint32_t start, uint32_t end)
{
    Gatherer *gatherer = &reader->gatherer;
    uint32_t first = skip_blanks(gatherer->text, start, end);

    if (first < end && gatherer->text[first] == '!' && is_conditional(reader, first, end))
        first = skip_blanks(gatherer->text, first + CONDITION_LENGTH, end);
    if (first == end)
        return;
    if (gatherer->text[first] == '!') {
        read_comment(reader, first + 1, end);
        return;
    }
    directives_finish(&reader->directives);
    if (reader->continued && gatherer->text[first] == '&')
        first++;
    else if (!gather_is_in_literal(gatherer))
        gatherer->after_blank = true;
    reader->continued = gather_code(gatherer, first, end);
    if (!reader->continued) {
        follow_include(reader);
        gather_finish(gatherer);
    }
}

/* ---- Files ---- */

static void read_lines(Reader *reader, uint32_t length)
{
    const char *text = reader->gatherer.text;
    uint32_t start = text_start(text);

    while (start < length && !reader->gave_up) {
        const char *newline = memchr(text + start, '\n', length - start);
        uint32_t end = newline ? (uint32_t)(newline - text) : length, next = end + 1;

        while (end > start && text[end - 1] == '\r')
            end--;
        if (text[start] == '#')
            read_line_marker(reader, start, end, next);
        else if (reader->gatherer.statement.fixed_form)
            read_fixed_line(reader, start, end);
        else
            read_free_line(reader, start, end);
        start = next;
        reader->gave_up |= diagnostics_are_full(reader->gatherer.diagnostics);
    }
    if (!reader->gave_up) {
        directives_finish(&reader->directives);
        gather_finish(&reader->gatherer);
    }
}

static void read_file(Reader *reader, const char *path, const char *text, size_t length)
{
    Gatherer *gatherer = &reader->gatherer;
    SourceFile *outer = gatherer->file;
    const char *outer_text = gatherer->text;
    uint32_t size;

    reader->bytes_read += length;
    gatherer->file = source_file_new(gatherer->arena, path, text, length);
    gatherer->text = source_file_text(gatherer->file, &size);
    g_ptr_array_add(reader->open_paths, (void *)path);
    reader->gave_up |= !text_check(gatherer->file, gatherer->diagnostics);
    read_lines(reader, size);
    g_ptr_array_set_size(reader->open_paths, (int)reader->open_paths->len - 1);
    gatherer->file = outer;
    gatherer->text = outer_text;
}

bool read_source(Arena *arena, Diagnostics *diagnostics, const Dialect *dialect, const char *path,
                 const char *text, size_t length, StatementHandler *handle, void *data)
{
    g_autoptr(GPtrArray) open_paths = g_ptr_array_new();
    Reader reader = {
        .gatherer = {arena, diagnostics, dialect->backslash, handle, data,
                     .statement.fixed_form = dialect->form == FORM_FIXED},
        .dialect = dialect,
        .open_paths = open_paths,
    };

    gather_begin(&reader.gatherer);
    directives_begin(&reader.directives, &reader.gatherer);
    read_file(&reader, path, text, length);
    directives_end(&reader.directives);
    gather_end(&reader.gatherer);
    return !reader.gave_up;
}
