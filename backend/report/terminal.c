/* The pieces of a report in plain text. */
#include "backend/report/terminal.h"

#include "support/diagnostic.h"

#include <string.h>

enum { WIDTH = 100, LABEL_WIDTH = 9 };

void print_inked(Terminal terminal, Ink ink, const char *text)
{
    static const char *const codes[] = {[INK_BOLD] = "1",
                                        [INK_FAINT] = "2",
                                        [INK_GOOD] = "1;32",
                                        [INK_BAD] = "1;31",
                                        [INK_NOTE] = "36"};

    if (terminal.colour && *text)
        g_string_append_printf(terminal.out, "\033[%sm", codes[ink]);
    for (const char *at = text; *at; at++)
        g_string_append_c(terminal.out, g_ascii_iscntrl(*at) && *at != '\t' ? '?' : *at);
    if (terminal.colour && *text)
        g_string_append(terminal.out, "\033[0m");
}

static void print_plain(Terminal terminal, const char *text)
{
    print_inked((Terminal){terminal.out, false}, INK_BOLD, text);
}

/* The length of the first line. A break spares N = 1, and what is in parentheses or backquotes. */
static size_t first_line_length(const char *text, size_t room)
{
    size_t length = 0, fits = 0;
    int depth = 0;
    bool quoted = false;

    for (; text[length] && (length <= room || fits == 0); length++) {
        depth += (text[length] == '(') - (text[length] == ')');
        quoted ^= text[length] == '`';
        if (text[length] == ' ' && depth <= 0 && !quoted && text[length + 1] != '=' &&
            (length == 0 || text[length - 1] != '='))
            fits = length;
    }
    return !text[length] && (length <= room || fits == 0) ? length : fits;
}

void print_paragraph(Terminal terminal, int indent, const char *label, const char *text)
{
    g_string_append_printf(terminal.out, "%*s", indent, "");
    print_inked(terminal, INK_NOTE, label);
    if (*label) {
        g_string_append_printf(terminal.out, "%*s", LABEL_WIDTH - (int)strlen(label), "");
        indent += LABEL_WIDTH;
    }
    for (;;) {
        g_autofree char *line = g_strndup(text, first_line_length(text, MAX(WIDTH - indent, 40)));

        print_plain(terminal, line);
        g_string_append_c(terminal.out, '\n');
        text += strlen(line);
        if (!*text++)
            return;
        g_string_append_printf(terminal.out, "%*s", indent, "");
    }
}

/* ---- Quotations ---- */

/* The line and its carets; NULL without a file. */
static GStrv quote(Span span)
{
    g_autoptr(GString) text = g_string_new(NULL);

    diagnostic_quote(text, span);
    return text->len > 0 ? g_strsplit(text->str, "\n", 3) : NULL;
}

static void print_quoted_line(Terminal terminal, int indent, Span span, const char *line,
                              const char *carets)
{
    g_autofree char *number = g_strdup_printf("%*d | ", indent + 5, span_line(span));
    g_autofree char *margin = g_strdup_printf("%*s | ", indent + 5, "");

    print_inked(terminal, INK_FAINT, number);
    g_string_append_printf(terminal.out, "%s\n", line);
    print_inked(terminal, INK_FAINT, margin);
    print_inked(terminal, INK_BAD, carets);
    g_string_append_c(terminal.out, '\n');
}

void print_quotation(Terminal terminal, int indent, Span first, Span second)
{
    g_auto(GStrv) a = quote(first);
    g_auto(GStrv) b = quote(second);

    if (a && b && span_line(first) == span_line(second) && g_str_equal(a[0], b[0])) {
        char *longer = strlen(a[1]) > strlen(b[1]) ? a[1] : b[1];
        const char *shorter = longer == a[1] ? b[1] : a[1];

        for (size_t i = 0; shorter[i]; i++)
            if (longer[i] != '^' && !g_ascii_isspace(shorter[i]))
                longer[i] = shorter[i];
        print_quoted_line(terminal, indent, first, a[0], longer);
        return;
    }
    if (a)
        print_quoted_line(terminal, indent, first, a[0], a[1]);
    if (b)
        print_quoted_line(terminal, indent, second, b[0], b[1]);
}

void print_obstacle(Terminal terminal, int indent, const Listing *listing, Obstacle obstacle)
{
    for (guint i = 0; i < obstacle.path->len; i++) {
        const Dependence *dep = obstacle.path->pdata[i];

        print_paragraph(terminal, indent,
                        i > 0             ? "then"
                        : obstacle.closed ? "cycle"
                                          : "blocks",
                        obstacle_edge_text(listing, dep));
        print_quotation(terminal, indent + LABEL_WIDTH - 4, access_span(dep->source),
                        access_span(dep->sink));
    }
    if (obstacle.witness)
        print_paragraph(
            terminal, indent, "example",
            witness_describe(listing->region->arena, obstacle.path->pdata[0], obstacle.witness));
}

/* ---- Tables ---- */

void print_table(Terminal terminal, int indent, const GPtrArray *cells, int columns)
{
    g_autofree int *widths = g_new0(int, columns);

    for (guint i = 0; i < cells->len; i++)
        widths[i % columns] = MAX(widths[i % columns], (int)strlen(cells->pdata[i]));
    for (guint i = 0; i < cells->len; i++) {
        int column = (int)i % columns;
        const char *cell = cells->pdata[i];

        g_string_append_printf(terminal.out, "%*s", column == 0 ? indent : 2, "");
        print_inked((Terminal){terminal.out, terminal.colour && (int)i < columns}, INK_FAINT, cell);
        if (column < columns - 1)
            g_string_append_printf(terminal.out, "%*s", widths[column] - (int)strlen(cell), "");
        else
            g_string_append_c(terminal.out, '\n');
    }
}

typedef struct {
    Arena *arena;
    const Access *access;
    bool found;
} TwinSearch;

static void find_twin(const Access *other, void *data)
{
    TwinSearch *search = data;
    const Access *access = search->access;

    search->found |=
        other->write == access->write && other->expr && access->expr &&
        other->expr->span.start != access->expr->span.start &&
        other->variable == access->variable &&
        g_str_equal(access_spelling(search->arena, other), access_spelling(search->arena, access));
}

/* The column tells a reference from one that is spelled alike in the same statement. */
static const char *place_text(const Listing *listing, const Access *access)
{
    Arena *arena = listing->region->arena;
    Span span = access_span(access);
    TwinSearch twin = {arena, access, false};

    if (listing->wording == AS_REWRITTEN)
        return arena_printf(arena, "S%d", listing_number(listing, access->stmt));
    stmt_walk_accesses(access->stmt, find_twin, &twin);
    return twin.found ? arena_printf(arena, "%d:%d", span_line(span), span_column(span))
                      : arena_printf(arena, "%d", span_line(span));
}

static void add_end(GPtrArray *cells, const Listing *listing, const Access *access)
{
    g_ptr_array_add(cells, (void *)listing_reference(listing, access));
    g_ptr_array_add(cells, (void *)place_text(listing, access));
}

void print_dependences(Terminal terminal, int indent, const Listing *listing,
                       const GPtrArray *dependences, guint most)
{
    Arena *arena = listing->region->arena;
    char *place = listing->wording == AS_WRITTEN ? "line" : "in";
    char *const headings[] = {"dependence", "from",      place,      "to",
                              place,        "direction", "distance", "shares"};
    GPtrArray *cells = arena_list(arena);

    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        g_ptr_array_add(cells, headings[i]);
    for (guint i = 0; i < MIN(dependences->len, most); i++) {
        const Dependence *dep = dependences->pdata[i];

        g_ptr_array_add(cells, arena_printf(arena, "%s%s", dep_kind_name(dep->kind),
                                            dep->exact ? "" : ", assumed"));
        add_end(cells, listing, dep->source);
        add_end(cells, listing, dep->sink);
        g_ptr_array_add(cells, (void *)directions_text(arena, dep));
        g_ptr_array_add(cells, (void *)distances_text(arena, dep, false));
        g_ptr_array_add(cells, listing_has_flow(listing, dep) ? "a value" : "storage");
    }
    if (dependences->len == 0)
        print_paragraph(terminal, indent, "", "no dependences");
    else
        print_table(terminal, indent, cells, G_N_ELEMENTS(headings));
    if (dependences->len > most)
        print_paragraph(terminal, indent, "",
                        arena_printf(arena, "and %u more, which --loop LINE or --format json lists",
                                     dependences->len - most));
    if (listing->over_budget)
        print_paragraph(terminal, indent, "",
                        "some are assumed because the exact test would take too long");
}
