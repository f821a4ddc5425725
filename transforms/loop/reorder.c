/* Statement reordering: a topological sort that turns backward dependences forward.
 *
 *     DO I = 2, N                    DO I = 2, N
 *       U(I) = V(I-1) + W(I)    =>     V(I) = 2*W(I)
 *       V(I) = 2*W(I)                  U(I) = V(I-1) + W(I)
 *
 * Any order that keeps the dependences within a trip is legal; the carried ones choose among them.
 */
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/statements.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

/* No order cures what scalars carry, so they have no say in it. */
static Components sort_statements(Arena *arena, const Stmt *loop, const GArray *edges)
{
    GPtrArray *scalars = arena_list(arena);

    for (guint i = 0; i < edges->len; i++) {
        const Symbol *variable = g_array_index(edges, StatementEdge, i).dep->source->variable;

        if (variable->rank == 0)
            list_include(scalars, variable);
    }
    return graph_components(arena, statement_graph(arena, loop, edges, scalars));
}

Verdict reorder_check(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    Verdict verdict = statements_check_movable(region, loop);

    if (!verdict.allowed)
        return verdict;

    const GArray *edges = statement_edges(region, loop);
    Components order = sort_statements(arena, loop, edges);

    verdict = decline(arena, loop->span, "no dependence on an array runs backward");
    for (guint i = 0; i < edges->len; i++) {
        const StatementEdge *edge = &g_array_index(edges, StatementEdge, i);

        if (!edge_runs_backward(edge) || edge->dep->source->variable->rank == 0)
            continue;
        if (order.of_node[edge->from] != order.of_node[edge->to])
            return allow();
        verdict = blame_dependence(edge->dep,
                                   decline(arena, edge->dep->sink->stmt->span, "%s lies on a cycle",
                                           dep_describe(arena, edge->dep)));
    }
    return verdict;
}

void reorder_apply(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    Components order = sort_statements(arena, loop, statement_edges(region, loop));
    Block body = NO_STATEMENTS;

    for (int i = 0; i < order.count; i++)
        block_append(arena, &body, statements_of_group(arena, loop, order.of_node, i));
    region_replace(region, loop, block_of(arena, loop_with_body(arena, loop, body)), "reorder");
}

/* Moves the source of the first backward dependence before its sink, whatever else that turns. */
void reorder_force(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    const GArray *edges = statement_edges(region, loop);
    Block old = loop->loop.body, body = old;

    for (guint i = edges->len; i-- > 0;) {
        const StatementEdge *edge = &g_array_index(edges, StatementEdge, i);

        if (edge->from <= edge->to || edge->dep->source->variable->rank == 0)
            continue;
        body = NO_STATEMENTS;
        block_append(arena, &body, block_slice(old, 0, edge->to));
        block_add(arena, &body, old.items[edge->from]);
        block_append(arena, &body, block_slice(old, edge->to, edge->from));
        block_append(arena, &body, block_slice(old, edge->from + 1, old.count));
    }
    region_replace(region, loop, block_of(arena, loop_with_body(arena, loop, body)), "reorder");
}
