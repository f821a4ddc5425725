/* Reads a communication graph from a METIS graph file, or from Open MPI's monitoring output. */
#include "backend/machines/mapping/traffic.h"

#include "support/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Diagnostics *diagnostics;
    const char *text;
    uint32_t length;
    uint32_t next; /* where the next line starts */
    Span line;     /* what is left of this one */
    Span word;     /* the last that was taken */
} Reader;

static Reader reader_of(const SourceFile *file, Diagnostics *diagnostics)
{
    Reader reader = {diagnostics, .line.file = file, .word.file = file};

    reader.text = source_file_text(file, &reader.length);
    reader.next = text_start(reader.text);
    return reader;
}

static bool has_word(Reader *reader)
{
    while (reader->line.start < reader->line.end &&
           g_ascii_isspace(reader->text[reader->line.start]))
        reader->line.start++;
    return reader->line.start < reader->line.end;
}

/* Skips METIS's comments. */
static bool next_line(Reader *reader)
{
    do {
        if (reader->next >= reader->length)
            return false;

        const char *end = memchr(reader->text + reader->next, '\n', reader->length - reader->next);

        reader->line.start = reader->next;
        reader->line.end = end ? end - reader->text : reader->length;
        reader->next = reader->line.end + 1;
    } while (has_word(reader) && reader->text[reader->line.start] == '%');
    return true;
}

static bool next_filled_line(Reader *reader)
{
    while (next_line(reader))
        if (has_word(reader))
            return true;
    return false;
}

static void take_word(Reader *reader)
{
    has_word(reader);
    reader->word.start = reader->line.start;
    while (reader->line.start < reader->line.end &&
           !g_ascii_isspace(reader->text[reader->line.start]))
        reader->line.start++;
    reader->word.end = reader->line.start;
}

static bool word_is(const Reader *reader, const char *text)
{
    return reader->word.end - reader->word.start == strlen(text) &&
           g_str_has_prefix(reader->text + reader->word.start, text);
}

/* A whole number from `least` to `most`. */
static bool take_number(Reader *reader, const char *what, int64_t least, int64_t most,
                        int64_t *number)
{
    char *end;

    take_word(reader);
    if (reader->word.start == reader->word.end) {
        diagnose_error(reader->diagnostics, reader->word, "%s is missing%s", what,
                       reader->next >= reader->length ? ": the file is cut off" : "");
        return false;
    }
    *number = strtoll(reader->text + reader->word.start, &end, 10);
    if (end == reader->text + reader->word.end && *number >= least && *number <= most)
        return true;
    diagnose_error(reader->diagnostics, reader->word,
                   "%s must be a whole number from %" PRId64 " to %" PRId64, what, least, most);
    return false;
}

static const int64_t most_bytes = INT64_C(1000000000000000000);

/* ---- METIS ---- */

typedef struct {
    int64_t vertices, edges;
    int64_t skipped; /* numbers that open each line: the vertex's size and weights */
    bool weighted;
    Span edges_span;
} Header;

static bool read_header(Reader *reader, Header *header)
{
    int64_t format = 0, weights = 1;

    if (!next_filled_line(reader)) {
        diagnose_error(reader->diagnostics, reader->line, "the file holds no graph");
        return false;
    }
    if (!take_number(reader, "the number of vertices, which opens a METIS graph file,", 1,
                     MOST_RANKS, &header->vertices) ||
        !take_number(reader, "the number of edges", 0, INT_MAX / 2, &header->edges))
        return false;
    header->edges_span = reader->word;
    if (has_word(reader) && !take_number(reader, "the format", 0, 111, &format))
        return false;
    if (format % 10 > 1 || format / 10 % 10 > 1) {
        diagnose_error(reader->diagnostics, reader->word,
                       "the format's digits must be 0 or 1; 001 says that edges have weights");
        return false;
    }
    if (has_word(reader) && !take_number(reader, "the number of vertex weights", 0, 99, &weights))
        return false;
    header->weighted = format % 10;
    header->skipped = format / 100 + format / 10 % 10 * MAX(weights, 1);
    return true;
}

static bool read_vertex(Reader *reader, const Header *header, int vertex, GArray *links)
{
    int64_t neighbour, bytes = 1;

    for (int64_t i = 0, ignored; i < header->skipped; i++)
        if (!take_number(reader, "the vertex's weight", 0, most_bytes, &ignored))
            return false;
    while (has_word(reader)) {
        if (!take_number(reader, "a neighbour", 1, header->vertices, &neighbour))
            return false;
        if (neighbour == vertex + 1) {
            diagnose_error(reader->diagnostics, reader->word, "vertex %d has an edge to itself",
                           vertex + 1);
            return false;
        }
        if (header->weighted && !take_number(reader, "the edge's weight", 0, most_bytes, &bytes))
            return false;
        g_array_append_val(links, ((Link){(int)neighbour - 1, 1, (double)bytes}));
    }
    return true;
}

static bool check_vertex(const Traffic *traffic, int vertex, Span line, Diagnostics *diagnostics)
{
    for (int i = traffic->first[vertex]; i < traffic->first[vertex + 1]; i++) {
        const Link *link = &traffic->links[i], *back = traffic_link(traffic, link->rank, vertex);
        int from = vertex + 1, to = link->rank + 1;

        if (i > traffic->first[vertex] && link[-1].rank == link->rank)
            diagnose_error(diagnostics, line, "vertex %d lists vertex %d twice", from, to);
        else if (!back)
            diagnose_error(diagnostics, line,
                           "the graph is asymmetric: vertex %d lists vertex %d, but %d does not "
                           "list %d",
                           from, to, to, from);
        else if (back->bytes != link->bytes)
            diagnose_error(diagnostics, line,
                           "the graph is asymmetric: the edge from vertex %d to %d weighs %.0f, "
                           "but the edge back weighs %.0f",
                           from, to, link->bytes, back->bytes);
        else
            continue;
        return false;
    }
    return true;
}

static bool check_graph(const Traffic *traffic, const Header *header, const Span *lines,
                        Diagnostics *diagnostics)
{
    int edges = traffic->first[traffic->ranks] / 2;

    for (int vertex = 0; vertex < traffic->ranks; vertex++)
        if (!check_vertex(traffic, vertex, lines[vertex], diagnostics))
            return false;
    if (edges != header->edges)
        diagnose_error(diagnostics, header->edges_span,
                       "the header promises %" PRId64 " edges, but the file has %d", header->edges,
                       edges);
    return edges == header->edges;
}

static Traffic *read_metis(Arena *arena, Reader *reader)
{
    Header header;

    if (!read_header(reader, &header))
        return NULL;

    int count = (int)header.vertices, *first = NEW_ARRAY(arena, int, count + 1);
    g_autofree Span *lines = g_new0(Span, count);
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));

    for (int vertex = 0; vertex < count; vertex++) {
        /* The empty line of a last vertex without edges goes with the file's last newline. */
        if (!next_line(reader) && (vertex < count - 1 || links->len != 2 * header.edges)) {
            diagnose_error(reader->diagnostics, reader->line,
                           "the file is cut off: it ends after %d of its %d vertices", vertex,
                           count);
            return NULL;
        }
        lines[vertex] = reader->line;
        if (!read_vertex(reader, &header, vertex, links))
            return NULL;
        first[vertex + 1] = (int)links->len;
    }
    if (next_filled_line(reader)) {
        diagnose_error(reader->diagnostics, reader->line,
                       "the header promises %d vertices, but the file has more", count);
        return NULL;
    }

    Link *sorted = arena_copy(arena, links->data, links->len * sizeof(Link));
    Traffic *traffic = arena_copy(arena, &(Traffic){count, first, sorted}, sizeof(Traffic));

    for (int vertex = 0; vertex < count; vertex++)
        qsort(sorted + first[vertex], first[vertex + 1] - first[vertex], sizeof(Link),
              link_compare);
    return check_graph(traffic, &header, lines, reader->diagnostics) ? traffic : NULL;
}

/* ---- Open MPI's monitoring ---- */

typedef struct {
    GArray *exchanges;
    GArray *reported; /* of bool, by rank: its own output has been seen */
    Span highest;     /* where the highest rank is named */
} Profile;

static bool is_monitoring(Reader reader)
{
    if (!next_filled_line(&reader))
        return false;
    take_word(&reader);
    return word_is(&reader, "#") || word_is(&reader, "E") || word_is(&reader, "I");
}

static bool take_rank(Reader *reader, Profile *profile, int64_t *rank)
{
    if (!take_number(reader, "the rank", 0, MOST_RANKS - 1, rank))
        return false;
    if (*rank >= profile->reported->len) {
        g_array_set_size(profile->reported, *rank + 1);
        profile->highest = reader->word;
    }
    return true;
}

static bool take_count(Reader *reader, const char *unit, int64_t *count)
{
    g_autofree char *what = g_strdup_printf("the number of %s", unit);

    if (!take_number(reader, what, 0, most_bytes, count))
        return false;
    take_word(reader);
    if (!word_is(reader, unit))
        diagnose_error(reader->diagnostics, reader->word, "expected '%s'; is the file cut off?",
                       unit);
    return word_is(reader, unit);
}

/* E and I are the user's and the library's messages, and S and R one-sided ones. The lines on
 * collectives repeat what I has counted; but O2A tells whose file this is. */
static bool read_record(Reader *reader, Profile *profile)
{
    int64_t from, to, bytes, messages;

    take_word(reader);

    bool counts = word_is(reader, "E") || word_is(reader, "I") || word_is(reader, "S") ||
                  word_is(reader, "R");

    if (!counts && !word_is(reader, "O2A"))
        return true;
    if (!take_rank(reader, profile, &from))
        return false;
    g_array_index(profile->reported, bool, from) = true;
    if (!counts)
        return true;
    if (!take_rank(reader, profile, &to) || !take_count(reader, "bytes", &bytes) ||
        !take_count(reader, "msgs", &messages))
        return false;
    g_array_append_val(profile->exchanges,
                       ((Exchange){(int)from, {(int)to, (float)messages, (double)bytes}}));
    return true;
}

static Traffic *read_monitoring(Arena *arena, const GPtrArray *files, Diagnostics *diagnostics)
{
    Profile profile = {arena_array(arena, sizeof(Exchange)),
                       arena_array(arena, sizeof(bool)),
                       {files->pdata[0], 0, 0}};

    for (guint i = 0; i < files->len; i++) {
        Reader reader = reader_of(files->pdata[i], diagnostics);

        if (!is_monitoring(reader)) {
            diagnose_error(diagnostics, reader.line,
                           "this is not Open MPI's monitoring output, and only that comes in "
                           "several files");
            return NULL;
        }
        while (next_filled_line(&reader))
            if (!read_record(&reader, &profile))
                return NULL;
    }
    if (profile.reported->len == 0) {
        diagnose_error(diagnostics, profile.highest,
                       "the file holds neither Open MPI's monitoring records nor a METIS graph, "
                       "whose comments start with %%");
        return NULL;
    }
    for (guint rank = 0; rank < profile.reported->len; rank++) {
        if (!g_array_index(profile.reported, bool, rank)) {
            diagnose_error(diagnostics, profile.highest,
                           "the output of rank %u is missing: give all the files of the run", rank);
            return NULL;
        }
    }
    return traffic_new(arena, (int)profile.reported->len, profile.exchanges);
}

Traffic *traffic_read(Arena *arena, const GPtrArray *files, Diagnostics *diagnostics)
{
    Reader reader = reader_of(files->pdata[0], diagnostics);

    for (guint i = 0; i < files->len; i++)
        if (!text_check(files->pdata[i], diagnostics))
            return NULL;
    if (files->len > 1 || is_monitoring(reader))
        return read_monitoring(arena, files, diagnostics);
    return read_metis(arena, &reader);
}
