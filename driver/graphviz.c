/* Pictures of graphs. Graphviz is run, not linked: loading its libraries would slow every start. */
#include "driver/graphviz.h"

#include <string.h>

#include "driver/messages.h"
#include "driver/output.h"
#include "driver/process.h"

static GPtrArray *svg_elements(Arena *arena, const char *documents)
{
    static const char closing[] = "</svg>\n";
    GPtrArray *pictures = arena_list(arena);

    for (const char *start = documents, *end;
         (start = strstr(start, "<svg")) && (end = strstr(start, closing)); start = end)
        g_ptr_array_add(pictures, arena_strndup(arena, start, end - start + strlen(closing)));
    return pictures;
}

GPtrArray *graphviz_draw(Arena *arena, const GPtrArray *graphs)
{
    g_autofree char *program = g_find_program_in_path("dot");
    g_autoptr(GString) input = g_string_new(NULL), output = g_string_new(NULL);
    g_autoptr(GString) errors = g_string_new(NULL);
    Process dot = {.words = arena_list(arena), .input = input, .output = output, .errors = errors};

    if (!program) {
        complain("drawing a graph needs the program dot: install Graphviz (on Debian, "
                 "`apt-get install graphviz`)");
        return NULL;
    }
    words_add(dot.words, program, "-Tsvg", NULL);
    for (guint i = 0; i < graphs->len; i++)
        g_string_append(input, graphs->pdata[i]);

    GPtrArray *pictures = process_run(&dot) ? svg_elements(arena, output->str) : NULL;

    if (pictures && pictures->len == graphs->len)
        return pictures;
    complain("dot could not draw the graph: %s", g_strstrip(errors->str));
    return NULL;
}

/* dot gives its sizes in points. */
static double size_of(const char *picture, const char *attribute)
{
    return g_ascii_strtod(strstr(picture, attribute) + strlen(attribute), NULL);
}

static void print_one_below_another(GString *out, const GPtrArray *pictures)
{
    enum { GAP = 16 };
    g_autoptr(GString) body = g_string_new(NULL);
    double width = 1, height = 0;

    for (guint i = 0; i < pictures->len; i++) {
        const char *picture = pictures->pdata[i];

        g_string_append_printf(body, "<svg y=\"%.0fpt\"%s", height, picture + strlen("<svg"));
        width = MAX(width, size_of(picture, "width=\""));
        height += size_of(picture, "height=\"") + GAP;
    }
    g_string_append_printf(out,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0fpt\" "
                           "height=\"%.0fpt\">\n"
                           "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n%s</svg>\n",
                           width, MAX(height - GAP, 1), body->str);
}

bool write_sheet(const Options *options, Sheet sheet, OutputFormat format)
{
    GString *text = arena_string(options->arena);

    if (format == FORMAT_SVG) {
        const GPtrArray *pictures = graphviz_draw(options->arena, sheet_graphs(sheet));

        if (!pictures)
            return false;
        print_one_below_another(text, pictures);
    } else {
        sheet_print(text, sheet);
    }
    return write_output(options->output, text);
}
