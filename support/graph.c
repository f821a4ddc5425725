/* Strongly connected components by Tarjan's depth-first search (1972), then a topological sort. */
#include "support/graph.h"

struct Graph {
    int count;
    bool *edges; /* the adjacency matrix, by rows */
};

Graph *graph_new(Arena *arena, int count)
{
    Graph *graph = NEW(arena, Graph);

    graph->count = count;
    graph->edges = NEW_ARRAY(arena, bool, (size_t)count *(size_t)count);
    return graph;
}

void graph_connect(Graph *graph, int from, int to)
{
    graph->edges[(size_t)from * graph->count + to] = true;
}

bool graph_has_edge(const Graph *graph, int from, int to)
{
    return graph->edges[(size_t)from * graph->count + to];
}

typedef struct {
    const Graph *graph;
    int *visit; /* the order of discovery, from 1 */
    int *root;  /* the node that stands for its component; -1 until that is complete */
    int *stack;
    int visits, height;
} Search;

/* Returns the earliest visit, of a node still on the stack, that `node` reaches. */
static int search_from(Search *search, int node)
{
    int lowest = search->visit[node] = ++search->visits;
    int base = search->height;

    search->root[node] = -1;
    search->stack[search->height++] = node;
    for (int next = 0; next < search->graph->count; next++) {
        if (!graph_has_edge(search->graph, node, next))
            continue;
        if (search->visit[next] == 0) {
            int reached = search_from(search, next);

            lowest = MIN(lowest, reached);
        } else if (search->root[next] < 0) {
            lowest = MIN(lowest, search->visit[next]);
        }
    }
    while (lowest == search->visit[node] && search->height > base)
        search->root[search->stack[--search->height]] = node;
    return lowest;
}

/* Adds `change` to the count of edges into every other component that `from` leads to. */
static void count_edges(const Search *search, int from, int change, int *waiting)
{
    for (int to = 0; to < search->graph->count; to++)
        if (graph_has_edge(search->graph, from, to) && search->root[from] != search->root[to])
            waiting[search->root[to]] += change;
}

static Components sort_components(Arena *arena, const Search *search)
{
    int nodes = search->graph->count, count = 0;
    int *waiting = NEW_ARRAY(arena, int, nodes), *of_node = NEW_ARRAY(arena, int, nodes);
    bool *cyclic = NEW_ARRAY(arena, bool, nodes);

    for (int node = 0; node < nodes; node++)
        count_edges(search, node, 1, waiting);
    for (int placed = 0; placed < nodes; count++) {
        int first = 0;

        while (waiting[search->root[first]] != 0)
            first++;
        for (int node = first; node < nodes; node++) {
            if (search->root[node] != search->root[first])
                continue;
            of_node[node] = count;
            cyclic[count] |= node != first || graph_has_edge(search->graph, node, node);
            count_edges(search, node, -1, waiting);
            placed++;
        }
        waiting[search->root[first]] = -1;
    }
    return (Components){count, of_node, cyclic};
}

Components graph_components(Arena *arena, const Graph *graph)
{
    Search search = {
        .graph = graph,
        .visit = NEW_ARRAY(arena, int, graph->count),
        .root = NEW_ARRAY(arena, int, graph->count),
        .stack = NEW_ARRAY(arena, int, graph->count),
    };

    for (int node = 0; node < graph->count; node++)
        if (search.visit[node] == 0)
            search_from(&search, node);
    return sort_components(arena, &search);
}
