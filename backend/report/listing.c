/* The dependences that a report shows. */
#include "backend/report/listing.h"

#include "frontend/walk.h"

const char *direction_sign(Direction direction)
{
    return direction == DIR_LESS      ? "<"
           : direction == DIR_EQUAL   ? "="
           : direction == DIR_GREATER ? ">"
                                      : "*";
}

const char *const *plan_names(Arena *arena, PlanKind plan)
{
    static const char *const all[] = {"vector", "threads", "scan"};
    const char **names = NEW_ARRAY(arena, const char *, G_N_ELEMENTS(all) + 1);

    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(all); i++)
        if (plan & (1 << i))
            names[count++] = all[i];
    return names;
}

static int compare_accesses(const Access *a, const Access *b)
{
    uint32_t x = access_span(a).start, y = access_span(b).start;

    return x != y ? (x > y) - (x < y) : g_strcmp0(a->variable->name, b->variable->name);
}

static int compare_dependences(const void *first, const void *second)
{
    const Dependence *a = *(const Dependence *const *)first,
                     *b = *(const Dependence *const *)second;
    int order = (int)a->kind - (int)b->kind;

    if (order == 0)
        order = compare_accesses(a->source, b->source);
    if (order == 0)
        order = compare_accesses(a->sink, b->sink);
    for (int i = 0; order == 0 && i < MIN(a->depth, b->depth); i++)
        order = (int)a->levels[i].direction - (int)b->levels[i].direction;
    return order;
}

/* Recovering structure from GOTOs may add a variable, or repeat a reference. */
static bool is_in_source(const Dependence *dep)
{
    bool same_trip = true;

    for (int i = 0; i < dep->depth; i++)
        same_trip &= dep->levels[i].direction == DIR_EQUAL;
    return access_span(dep->source).file && access_span(dep->sink).file &&
           !(dep->kind == DEP_INPUT && same_trip && dep->source != dep->sink &&
             compare_accesses(dep->source, dep->sink) == 0);
}

GPtrArray *listed_dependences(Arena *arena, const Plan *plan, Unit *unit, const Stmt *loop,
                              bool *over_budget)
{
    const Region *region = region_new(arena, plan->facts, unit, loop, false);
    const DepGraph *graph =
        dependences_of(region, region->body.items[0], DEPS_SCALARS | DEPS_INPUT | DEPS_PATIENT);
    GPtrArray *indices = block_counters(arena, region->body), *listed = arena_list(arena);
    guint kept = 0;

    for (guint i = 0; i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];

        if (!list_has(indices, dep->source->variable) && is_in_source(dep))
            g_ptr_array_add(listed, (void *)dep);
    }
    g_ptr_array_sort(listed, compare_dependences);
    for (guint i = 0; i < listed->len; i++)
        if (kept == 0 || compare_dependences(&listed->pdata[kept - 1], &listed->pdata[i]) != 0)
            listed->pdata[kept++] = listed->pdata[i];
    g_ptr_array_set_size(listed, (int)kept);
    *over_budget = graph->over_budget;
    return listed;
}
