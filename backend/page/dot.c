/* Pictures of several panels in Graphviz's DOT. */
#include "backend/page/dot.h"

#include "backend/page/quote.h"

typedef struct {
    const char *title; /* with its quotes */
    GString *text;
} Panel;

Sheet sheet_new(Arena *arena, const char *name, const char *style)
{
    return (Sheet){arena, name, style, arena_array(arena, sizeof(Panel))};
}

GString *sheet_add_panel(Sheet sheet, const char *title)
{
    Panel panel = {dot_quoted(sheet.arena, title ? title : ""), arena_string(sheet.arena)};

    g_array_append_val(sheet.panels, panel);
    return panel.text;
}

void sheet_print(GString *out, Sheet sheet)
{
    g_string_append_printf(out, "digraph %s {\n%s", sheet.name, sheet.style);
    for (guint i = 0; i < sheet.panels->len; i++) {
        Panel panel = g_array_index(sheet.panels, Panel, i);

        g_string_append_printf(out, " subgraph cluster_%u {\n  label=%s;\n  color=gray;\n%s }\n", i,
                               panel.title, panel.text->str);
    }
    g_string_append(out, "}\n");
}

GPtrArray *sheet_graphs(Sheet sheet)
{
    GPtrArray *graphs = arena_list(sheet.arena);

    for (guint i = 0; i < sheet.panels->len; i++) {
        Panel panel = g_array_index(sheet.panels, Panel, i);

        g_ptr_array_add(
            graphs, arena_printf(sheet.arena,
                                 "digraph %s {\n%s  graph [id=p%u, label=%s, labelloc=t];\n%s}\n",
                                 sheet.name, sheet.style, i, panel.title, panel.text->str));
    }
    return graphs;
}
