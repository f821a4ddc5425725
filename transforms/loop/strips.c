/* Distribution within strips. A scalar that passes from one loop to another is expanded over a
 * strip only, and so stays in the first-level cache.
 *
 *     DO I = 1, N              DO I_STRIP = 1, N, 128
 *       T = EXP(A(I))    =>      DO I = I_STRIP, MIN(I_STRIP + 127, N)
 *       S = S*S + T                T_X(I-I_STRIP+1) = EXP(A(I))
 *                                DO I = I_STRIP, MIN(I_STRIP + 127, N)
 *                                  S = S*S + T_X(I-I_STRIP+1) */
#include "transforms/loop/strips.h"

#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/expand.h"
#include "transforms/loop/statements.h"
#include "transforms/loops.h"

Groups strip_groups(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    const Graph *graph = statement_graph(arena, loop, statement_edges(region, loop),
                                         expandable_scalars(region, loop));
    Components cycles = graph_components(arena, graph);
    bool *feeds = NEW_ARRAY(arena, bool, (size_t)cycles.count *(size_t)cycles.count);

    for (int from = 0; from < loop->loop.body.count; from++)
        for (int to = 0; to < loop->loop.body.count; to++)
            feeds[cycles.of_node[from] * cycles.count + cycles.of_node[to]] |=
                graph_has_edge(graph, from, to);
    return (Groups){cycles.count, cycles.of_node, feeds};
}

/* Gives the scalar an element for each trip of a strip, if several bodies use it. */
static void share_scalar(const Region *region, const Stmt *loop, const Symbol *scalar,
                         const Expr *place, Block *bodies, int count)
{
    Arena *arena = region->arena;
    int users = 0, last = 0;

    for (int i = 0; i < count; i++) {
        if (list_has(variables_read(arena, bodies[i]), scalar) ||
            list_has(variables_written(arena, bodies[i]), scalar)) {
            users++;
            last = i;
        }
    }
    if (users < 2)
        return;

    Dimension strip = {expr_integer(arena, INTEGER_TYPE, 1),
                       expr_integer(arena, INTEGER_TYPE, STRIP_TRIPS)};
    const Expr *element = expr_element(arena, region_stack(region, scalar, "_X", strip), &place);

    for (int i = 0; i < count; i++)
        bodies[i] = block_substitute(arena, bodies[i], scalar, element);
    if (live_after(region, loop, scalar))
        block_add(arena, &bodies[last], stmt_set(arena, loop, scalar, element));
}

GPtrArray *distribute_in_strips(Region *region, Stmt *loop, Groups groups)
{
    Arena *arena = region->arena;
    const Loop *control = &loop->loop;
    const GPtrArray *scalars = expandable_scalars(region, loop);
    const Symbol *strip = unit_temporary(arena, region->unit,
                                         arena_printf(arena, "%s_STRIP", control->variable->name),
                                         control->variable->type);
    int64_t step = expr_is_integer(control->step, 1) ? 1 : -1;
    const Expr *first = expr_name(arena, strip),
               *end = expr_plus(arena, first, step * (STRIP_TRIPS - 1));
    const Expr *last =
        step > 0 ? expr_min(arena, end, control->last) : expr_max(arena, end, control->last);
    const Expr *place =
        expr_plus(arena,
                  expr_binary(arena, OP_SUBTRACT, expr_name(arena, control->variable),
                              step > 0 ? first : end),
                  1);
    Block *bodies = NEW_ARRAY(arena, Block, groups.count), within = NO_STATEMENTS;
    GPtrArray *loops = arena_list(arena);

    for (int i = 0; i < groups.count; i++)
        bodies[i] = statements_of_group(arena, loop, groups.of_statement, i);
    for (guint i = 0; i < scalars->len; i++)
        share_scalar(region, loop, scalars->pdata[i], place, bodies, groups.count);
    for (int i = 0; i < groups.count; i++) {
        g_ptr_array_add(loops, loop_with_range(arena, loop, first, last, bodies[i]));
        if (bodies[i].count > 0)
            block_add(arena, &within, loops->pdata[i]);
    }

    Block result =
        block_of(arena, stmt_do(arena, loop,
                                (Loop){strip, control->first, control->last,
                                       expr_integer(arena, strip->type, step * STRIP_TRIPS), within,
                                       false, NULL}));

    loop_add_final_value(region, loop, &result);
    region_replace(region, loop, result, "distribute");
    return loops;
}
