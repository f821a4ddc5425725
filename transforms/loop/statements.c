/* The dependence graph of a loop, with the statements of its body as nodes. */
#include "transforms/loop/statements.h"

#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loops.h"

/* No edge joins two loops on one DO variable, but the later decides what is left in it. */
Verdict statements_check_movable(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    Block body = loop->loop.body;
    GPtrArray *earlier = arena_list(arena);

    for (int i = 0; i < body.count; i++) {
        const GPtrArray *counters = block_counters(arena, block_slice(body, i, i + 1));

        for (guint k = 0; k < counters->len; k++) {
            const Symbol *counter = counters->pdata[k];

            if (list_has(earlier, counter) && live_after(region, loop, counter))
                return decline(arena, body.items[i]->span,
                               "%s counts two inner loops, and is read after the nest",
                               counter->name);
        }
        list_include_all(earlier, counters);
    }
    return loop_check_plain(region, loop);
}

typedef struct {
    GHashTable *places;
    int place;
} Numbering;

static bool number_statement(Stmt *stmt, void *data)
{
    const Numbering *numbering = data;

    g_hash_table_insert(numbering->places, stmt, GINT_TO_POINTER(numbering->place));
    return true;
}

GArray *statement_edges(const Region *region, const Stmt *loop)
{
    const DepGraph *graph = dependences_of(region, loop, DEPS_SCALARS);
    GArray *edges = arena_array(region->arena, sizeof(StatementEdge));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Block body = loop->loop.body;

    for (int i = 0; i < body.count; i++)
        block_walk(block_slice(body, i, i + 1), number_statement, &(Numbering){places, i + 1});
    for (guint i = 0; i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];
        StatementEdge edge = {
            .dep = dep,
            .from = GPOINTER_TO_INT(g_hash_table_lookup(places, dep->source->stmt)) - 1,
            .to = GPOINTER_TO_INT(g_hash_table_lookup(places, dep->sink->stmt)) - 1,
        };

        if (edge.from < 0 || edge.to < 0)
            continue;
        edge.carried = dep_carried_by(dep, loop);
        edge.within = edge.from <= edge.to && dep_may_be(dep, loop, DIR_EQUAL);
        g_array_append_val(edges, edge);
    }
    return edges;
}

bool edge_runs_backward(const StatementEdge *edge)
{
    return edge->carried &&
           (edge->from > edge->to || (edge->from == edge->to && edge->dep->kind == DEP_TRUE));
}

Graph *statement_graph(Arena *arena, const Stmt *loop, const GArray *edges,
                       const GPtrArray *ignored)
{
    Graph *graph = graph_new(arena, loop->loop.body.count);

    for (guint i = 0; i < edges->len; i++) {
        const StatementEdge *edge = &g_array_index(edges, StatementEdge, i);
        bool counts = edge->carried && !(ignored && list_has(ignored, edge->dep->source->variable));

        if (edge->from == edge->to ? counts && edge->dep->kind != DEP_ANTI : counts || edge->within)
            graph_connect(graph, edge->from, edge->to);
    }
    return graph;
}

Block statements_of_group(Arena *arena, const Stmt *loop, const int *group_of, int group)
{
    Block block = NO_STATEMENTS;

    for (int i = 0; i < loop->loop.body.count; i++)
        if (group_of[i] == group)
            block_add(arena, &block, loop->loop.body.items[i]);
    return block;
}
