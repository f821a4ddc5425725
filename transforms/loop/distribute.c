/* Loop distribution (Allen and Kennedy): a loop for each strongly connected component of the
 * dependence graph, in topological order.
 *
 *     DO I = 2, N                     DO I = 2, N
 *       A(I) = A(I) + C(I)      =>      A(I) = A(I) + C(I)
 *       B(I) = B(I-1)*A(I)            DO I = 2, N
 *                                       B(I) = B(I-1)*A(I) */
#include "frontend/build.h"
#include "transforms/loop/statements.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

/* The loops, without those that would hold only comments. */
static Block distributed(Arena *arena, const Stmt *loop, const GArray *edges)
{
    Components parts = graph_components(arena, statement_graph(arena, loop, edges, NULL));
    Block loops = NO_STATEMENTS;

    for (int i = 0; i < parts.count; i++) {
        Block body = statements_of_group(arena, loop, parts.of_node, i);

        if (block_size(body) > 0)
            block_add(arena, &loops, loop_with_body(arena, loop, body));
    }
    return loops;
}

Verdict distribute_check(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    Verdict verdict = statements_check_movable(region, loop);

    if (!verdict.allowed)
        return verdict;

    const GArray *edges = statement_edges(region, loop);

    if (distributed(arena, loop, edges).count > 1)
        return verdict;
    for (guint i = 0; i < edges->len; i++) {
        const StatementEdge *edge = &g_array_index(edges, StatementEdge, i);

        if (edge->from > edge->to)
            return blame_dependence(edge->dep, decline(arena, edge->dep->sink->stmt->span,
                                                       "%s closes a cycle through every statement",
                                                       dep_describe(arena, edge->dep)));
    }
    return decline(arena, loop->span, "the loop has only one statement");
}

void distribute_apply(Region *region, Stmt *loop)
{
    region_replace(region, loop, distributed(region->arena, loop, statement_edges(region, loop)),
                   "distribute");
}

/* With no edge to heed, each statement gets a loop. */
void distribute_force(Region *region, Stmt *loop)
{
    const GArray *none = arena_array(region->arena, sizeof(StatementEdge));

    region_replace(region, loop, distributed(region->arena, loop, none), "distribute");
}
