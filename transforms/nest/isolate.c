/* Making a nest perfect: each loop is distributed over what must precede its inner loop, that
 * loop, and what must follow it. A guard around the innermost loop moves inside.
 *
 *     DO J = 1, N                       DO J = 1, N
 *        D(J) = 0                          D(J) = 0
 *        IF (X(J) .NE. 0) THEN    to    DO J = 1, N
 *           DO I = 1, M                    DO I = 1, M
 *              ...                            IF (X(J) .NE. 0) ...     */
#include "transforms/nest/transforms.h"

#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "support/graph.h"
#include "transforms/nest/variables.h"

static void tie(Graph *graph, int a, int b)
{
    graph_connect(graph, a, b);
    graph_connect(graph, b, a);
}

/* A statement stays with those whose value of the scalar it may read. If a value passes from trip
 * to trip, or out of the loop, all that touch it stay together. */
static void tie_scalar(const Region *region, const Stmt *loop, const Symbol *scalar, Graph *graph)
{
    Block body = loop->loop.body;
    bool private = scalar_check_own(region, loop, scalar, NO_STATEMENTS).allowed;
    int previous = -1;

    for (int i = 0; i < body.count; i++) {
        Block own = block_slice(body, i, i + 1);
        bool reads = read_before_written(own, scalar);

        if (!reads && !list_has(variables_written(region->arena, own), scalar))
            continue;
        if (previous >= 0 &&
            (!private || read_before_written(block_slice(body, i, body.count), scalar)))
            tie(graph, previous, i);
        previous = i;
    }
}

/* An edge says which of two statements of the loop's body must run its trips first. */
static Graph *ordering(const Region *region, const Stmt *loop)
{
    Block body = loop->loop.body;
    Graph *graph = graph_new(region->arena, body.count);
    const DepGraph *deps = dependences_of(region, loop, DEPS_ARRAYS);
    GPtrArray *written = variables_written(region->arena, body);

    for (guint i = 0; i < deps->edges->len; i++) {
        const Dependence *dep = deps->edges->pdata[i];

        graph_connect(graph, block_place(body, dep->source->stmt),
                      block_place(body, dep->sink->stmt));
    }
    for (guint i = 0; i < written->len; i++)
        if (((const Symbol *)written->pdata[i])->rank == 0)
            tie_scalar(region, loop, written->pdata[i], graph);
    return graph;
}

static void reach(const Graph *graph, int count, int node, bool forward, bool *reached)
{
    reached[node] = true;
    for (int other = 0; other < count; other++)
        if (!reached[other] &&
            graph_has_edge(graph, forward ? node : other, forward ? other : node))
            reach(graph, count, other, forward, reached);
}

static void add_loop(Arena *arena, Block *loops, const Stmt *model, Block body)
{
    if (block_size(body) > 0)
        block_add(arena, loops, loop_with_body(arena, model, body));
}

/* Returns the loop that holds `piece` alone; NULL if a cycle ties that to another statement. */
static Stmt *distribute_around(Region *region, Stmt *loop, const Stmt *piece)
{
    Arena *arena = region->arena;
    Block body = loop->loop.body, before = NO_STATEMENTS, after = NO_STATEMENTS;

    if (block_only(body))
        return loop;
    if (!loop_check_plain(region, loop).allowed)
        return NULL;

    const Graph *graph = ordering(region, loop);
    int place = block_place(body, piece);
    bool *precedes = NEW_ARRAY(arena, bool, body.count),
         *follows = NEW_ARRAY(arena, bool, body.count);

    reach(graph, body.count, place, false, precedes);
    reach(graph, body.count, place, true, follows);
    for (int i = place + 1; i < body.count; i++)
        if (!precedes[i])
            reach(graph, body.count, i, true, follows);
    for (int i = 0; i < body.count; i++) {
        if (i != place && precedes[i] && follows[i])
            return NULL;
        if (i != place)
            block_add(arena, follows[i] ? &after : &before, body.items[i]);
    }

    Stmt *alone = loop_with_body(arena, loop, block_slice(body, place, place + 1));
    Block loops = NO_STATEMENTS;

    add_loop(arena, &loops, loop, before);
    block_add(arena, &loops, alone);
    add_loop(arena, &loops, loop, after);
    region_replace(region, loop, loops, "distribute");
    return alone;
}

/* Returns an IF like `guard` that holds `piece` alone, with others for what precedes and follows
 * it; or `guard` itself if its statements may change its condition. */
static const Stmt *guard_alone(Region *region, const Stmt *guard, const Stmt *piece)
{
    Arena *arena = region->arena;
    Block body = guard->branch.then, guards = NO_STATEMENTS;
    int place = block_place(body, piece), edges[] = {0, place, place + 1, body.count};
    const Stmt *alone = NULL;

    if (place < 0 || block_only(body) || block_size(guard->branch.otherwise) > 0 ||
        !expr_is_pure(guard->branch.condition) ||
        !expr_is_invariant(guard->branch.condition, variables_written(arena, body)))
        return guard;
    for (int k = 0; k < 3; k++) {
        Block part = block_slice(body, edges[k], edges[k + 1]);
        Stmt *guarded = stmt_if(arena, guard, guard->branch.condition, part, NO_STATEMENTS);

        if (block_size(part) > 0)
            block_add(arena, &guards, guarded);
        alone = k == 1 ? guarded : alone;
    }
    region_replace(region, guard, guards, NULL);
    return alone;
}

/* Returns the loop with the guard in it; NULL unless the loop leaves the condition alone. */
static Stmt *sink_guard(Region *region, const Stmt *guard, const Stmt *inner)
{
    Arena *arena = region->arena;
    const Expr *condition = guard->branch.condition;

    if (block_only(guard->branch.then) != inner || block_size(guard->branch.otherwise) > 0 ||
        !expr_is_harmless(inner->loop.first) || !expr_is_harmless(inner->loop.last) ||
        loop_step(inner) == 0 || !counter_check_free(region, guard, inner).allowed ||
        expr_mentions(condition, inner->loop.variable) ||
        !value_holds_in(region, guard, condition, inner->loop.body))
        return NULL;

    Stmt *within = stmt_if(arena, guard, condition, inner->loop.body, NO_STATEMENTS);
    Stmt *loop = loop_with_body(arena, inner, block_of(arena, within));

    region_replace(region, guard, block_of(arena, loop), NULL);
    return loop;
}

Stmt *isolate(Region *region, Stmt *outer, Stmt **inner)
{
    GPtrArray *path = region_ancestors(region, *inner);
    Stmt *nest = *inner;

    for (guint i = path->len; nest && i-- > 0;) {
        Stmt *holder = path->pdata[i];

        if (holder->kind == STMT_DO)
            nest = distribute_around(region, holder, nest);
        else if (nest == *inner && holder->kind == STMT_IF)
            nest = *inner = sink_guard(region, guard_alone(region, holder, nest), nest);
        else
            nest = NULL;
        if (holder == outer)
            break;
    }
    return nest;
}
