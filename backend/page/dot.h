/* Pictures of several panels in Graphviz's DOT. */
#pragma once

#include "support/arena.h"

typedef struct {
    Arena *arena;
    const char *name;  /* of the graph */
    const char *style; /* statements that hold for every panel */
    GArray *panels;
} Sheet;

Sheet sheet_new(Arena *arena, const char *name, const char *style);

/* Returns the text of a new panel, for its nodes and edges. `title` may be NULL. */
GString *sheet_add_panel(Sheet sheet, const char *title);

/* As one graph, with a cluster for each panel. */
void sheet_print(GString *out, Sheet sheet);

/* Of strings: a graph for each panel. dot lays those out in linear time, while it takes minutes
 * over many clusters. */
GPtrArray *sheet_graphs(Sheet sheet);
