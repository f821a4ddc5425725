/* Small directed graphs on the nodes 0 to count - 1, and their strongly connected components. */
#pragma once

#include "support/arena.h"

typedef struct Graph Graph;

Graph *graph_new(Arena *arena, int count);
void graph_connect(Graph *graph, int from, int to);
bool graph_has_edge(const Graph *graph, int from, int to);

/* Components are numbered so that no edge leads to an earlier one. Where the edges leave a choice,
 * the component with the lowest node comes first: an order that needs no change is kept. */
typedef struct {
    int count;
    const int *of_node;
    const bool *cyclic; /* by component: it has several nodes, or one with an edge to itself */
} Components;

Components graph_components(Arena *arena, const Graph *graph);
