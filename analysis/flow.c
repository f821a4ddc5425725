/* Dependences that pass a value. A true dependence passes none if the sink's own trip is sure to
 * write the location first: by one assignment that spells it alike, or by any means for a variable
 * that is private to the loop that carries the dependence. */
#include "analysis/flow.h"

#include "analysis/elements.h"
#include "analysis/liveness.h"
#include "analysis/private.h"
#include "frontend/walk.h"

int dep_weight(const Dependence *dep)
{
    return 2 * dep->exact + (dep->kind == DEP_TRUE);
}

/* The level that carries it; its depth if none does. */
static int carrying_level(const Dependence *dep)
{
    int level = 0;

    while (level < dep->depth && dep->levels[level].direction == DIR_EQUAL)
        level++;
    return level;
}

static bool precedes_in(Block block, const Stmt *first, const Stmt *second, const GPtrArray *around)
{
    bool seen = false;

    for (int i = 0; i < block.count; i++) {
        if (block.items[i] == second || list_has(around, block.items[i]))
            return seen;
        seen = (seen && !block.items[i]->label) || block.items[i] == first;
    }
    return false;
}

/* Whether the source is an assignment that always gives the sink its value, or one in between. */
static bool covers_sink(const Region *region, const Dependence *dep)
{
    const Expr *written = dep->source->expr;

    if (dep->kind != DEP_TRUE || carrying_level(dep) < dep->depth || !dep->source->certain ||
        !dep->sink->certain || !written || !expr_equal(written, dep->sink->expr))
        return false;

    const GPtrArray *around = region_ancestors(region, dep->sink->stmt);
    const GPtrArray *changed =
        variables_written(region->arena, dep->levels[dep->depth - 1].loop->loop.body);
    bool dominates = false;

    if (!element_is_fixed(written, changed))
        return false;
    for (guint i = 0; i < around->len; i++)
        for (int k = 0; stmt_block(around->pdata[i], k); k++)
            dominates |= precedes_in(*stmt_block(around->pdata[i], k), dep->source->stmt,
                                     dep->sink->stmt, around);
    return dominates;
}

typedef struct {
    const Stmt *loop;
    const Symbol *variable;
    bool private;
} Privateness;

static bool is_private(const Region *region, GArray *known, const Stmt *loop,
                       const Symbol *variable)
{
    for (guint i = 0; i < known->len; i++) {
        Privateness answer = g_array_index(known, Privateness, i);

        if (answer.loop == loop && answer.variable == variable)
            return answer.private;
    }

    Privateness answer = {loop, variable,
                          variable->rank == 0 ? !read_before_written(loop->loop.body, variable)
                                              : array_is_private(region, loop, variable)};

    g_array_append_val(known, answer);
    return answer.private;
}

static bool is_cut_by(const Dependence *dep, const Dependence *cover)
{
    int level = carrying_level(dep);

    return level < dep->depth ? level < cover->depth
                              : dep->source->stmt->span.start < cover->source->stmt->span.start;
}

GHashTable *value_flows(const Region *region, const GPtrArray *edges)
{
    GHashTable *flows = arena_map(region->arena), *covers = arena_map(region->arena);
    GArray *known = arena_array(region->arena, sizeof(Privateness));

    for (guint i = 0; i < edges->len; i++) {
        Dependence *cover = edges->pdata[i];
        const Dependence *earlier = g_hash_table_lookup(covers, cover->sink);

        if ((!earlier || is_cut_by(earlier, cover)) && covers_sink(region, cover))
            g_hash_table_insert(covers, (void *)cover->sink, cover);
    }
    for (guint i = 0; i < edges->len; i++) {
        Dependence *dep = edges->pdata[i];
        const Dependence *cover = g_hash_table_lookup(covers, dep->sink);
        int level = carrying_level(dep);

        if (dep->kind == DEP_TRUE && !(cover && is_cut_by(dep, cover)) &&
            !(level < dep->depth && dep->source->variable == dep->sink->variable &&
              is_private(region, known, dep->levels[level].loop, dep->sink->variable)))
            g_hash_table_add(flows, dep);
    }
    return flows;
}
