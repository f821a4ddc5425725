/* The dependences behind a refusal. The planner blames what it met in a rewritten loop, so this
 * finds its counterpart in the listing, and then the shortest cycle through that. */
#include "backend/report/obstacle.h"

#include "analysis/flow.h"

#include <string.h>

enum { FLOW = 4, SAME_ENDS = 8 }; /* each outweighs all that is less */

enum { MOST_TRIES = 8 }; /* for a shorter cycle */

static bool same_place(const Access *a, const Access *b)
{
    return a->write == b->write && access_span(a).file == access_span(b).file &&
           access_span(a).start == access_span(b).start;
}

static bool same_directions(const Dependence *dep, const Dependence *blamed)
{
    for (int i = 1; i <= MIN(dep->depth, blamed->depth); i++)
        if (!(dep->levels[dep->depth - i].direction & blamed->levels[blamed->depth - i].direction))
            return false;
    return true;
}

/* Of the directions that a `*` stands for, those that are blamed. */
static const Dependence *narrowed(Arena *arena, const Dependence *dep, const Dependence *blamed)
{
    Dependence *part = arena_copy(arena, dep, sizeof *dep);
    DepLevel *levels = arena_copy(arena, dep->levels, sizeof(DepLevel) * dep->depth);

    for (int i = 0; blamed && blamed->depth == dep->depth && i < dep->depth; i++)
        if (levels[i].direction == DIR_ANY)
            levels[i].direction = blamed->levels[i].direction;
    part->levels = levels;
    return part;
}

/* Higher for a better counterpart. With only a variable to go by, that is a flow of its values, or
 * else the output dependence that settles its last one. */
static int likeness(const Listing *listing, const Dependence *dep, const Dependence *blamed)
{
    bool same =
        blamed && same_place(dep->source, blamed->source) && same_place(dep->sink, blamed->sink);

    /* The planner does not ask whether a true dependence passes a value. */
    if (same && dep->kind == DEP_TRUE && !listing_has_flow(listing, dep))
        return FLOW;
    if (same)
        return SAME_ENDS + SAME_ENDS * same_directions(dep, blamed) + dep_weight(dep);
    if (listing_has_flow(listing, dep))
        return FLOW + dep_weight(dep);
    return 2 * dep->exact + (dep->kind == DEP_OUTPUT);
}

static const Dependence *counterpart(const Listing *listing, const GPtrArray *edges,
                                     const Stmt *loop, Blame blame)
{
    const Dependence *best = NULL;

    for (guint i = 0; i < edges->len; i++) {
        const Dependence *dep = edges->pdata[i];

        if (dep->sink->variable == blame.variable && dep_carried_by(dep, loop) &&
            (!best ||
             likeness(listing, dep, blame.dependence) > likeness(listing, best, blame.dependence)))
            best = dep;
    }
    return best;
}

/* Breadth first, backwards from `to`, so that each statement learns its next edge. */
static bool add_way(const Listing *listing, const GPtrArray *edges, const Stmt *from,
                    const Stmt *to, GPtrArray *path)
{
    g_autoptr(GHashTable) next = g_hash_table_new(NULL, NULL);
    GPtrArray *queue = arena_list(listing->region->arena);

    g_hash_table_insert(next, (void *)to, NULL);
    g_ptr_array_add(queue, (void *)to);
    for (guint head = 0; head < queue->len && !g_hash_table_contains(next, from); head++) {
        for (guint i = 0; i < edges->len; i++) {
            const Dependence *dep = edges->pdata[i];

            if (dep->sink->stmt != queue->pdata[head] ||
                g_hash_table_contains(next, dep->source->stmt))
                continue;
            g_hash_table_insert(next, (void *)dep->source->stmt, (void *)dep);
            g_ptr_array_add(queue, (void *)dep->source->stmt);
        }
    }
    for (const Dependence *dep = g_hash_table_lookup(next, from); dep;
         dep = g_hash_table_lookup(next, dep->sink->stmt))
        g_ptr_array_add(path, (void *)dep);
    return g_hash_table_contains(next, from);
}

/* A way by flows alone is the more telling: no new storage would open it. Nor does the reuse of
 * another scalar close a cycle, since each iteration gets a copy of that. */
static bool close_cycle(const Listing *listing, const GPtrArray *edges, GPtrArray *path)
{
    Arena *arena = listing->region->arena;
    const Dependence *first = path->pdata[0];
    GPtrArray *flows = arena_list(arena), *others = arena_list(arena);

    for (guint i = edges->len; i-- > 0;) {
        Dependence *dep = edges->pdata[i];
        const Symbol *variable = dep->sink->variable;

        if (listing_has_flow(listing, dep))
            g_ptr_array_insert(flows, dep->exact ? 0 : -1, dep);
        else if (variable->rank > 0 || variable == first->sink->variable)
            g_ptr_array_insert(others, dep->exact ? 0 : -1, dep);
    }
    if (add_way(listing, flows, first->sink->stmt, first->source->stmt, path))
        return true;
    g_ptr_array_extend(flows, others, NULL, NULL);
    return add_way(listing, flows, first->sink->stmt, first->source->stmt, path);
}

static Obstacle obstacle_from(const Listing *listing, const GPtrArray *edges,
                              const Dependence *first)
{
    Obstacle obstacle = {.path = arena_list(listing->region->arena)};

    g_ptr_array_add(obstacle.path, (void *)first);
    obstacle.closed = close_cycle(listing, edges, obstacle.path);
    return obstacle;
}

/* Whether a reason that speaks of one is as true of the other. */
static bool reads_alike(const Listing *listing, const Dependence *a, const Dependence *b)
{
    return a->sink->variable == b->sink->variable && a->kind == b->kind &&
           g_str_equal(obstacle_edge_text(listing, a), obstacle_edge_text(listing, b));
}

Obstacle obstacle_of(const Listing *listing, const Stmt *loop, Blame blame)
{
    Arena *arena = listing->region->arena;
    const GPtrArray *edges = listing_within(listing, loop, ALL_KINDS & ~(1U << DEP_INPUT));
    const Dependence *first = counterpart(listing, edges, loop, blame);

    if (!first)
        return (Obstacle){.path = arena_list(arena)};

    Obstacle best = obstacle_from(listing, edges, first);

    for (guint i = 0, tries = 0; best.path->len > 2 && i < edges->len && tries < MOST_TRIES; i++) {
        if (!reads_alike(listing, edges->pdata[i], first))
            continue;

        Obstacle other = obstacle_from(listing, edges, edges->pdata[i]);

        tries++;
        if (other.closed && other.path->len < best.path->len)
            best = other;
    }
    best.witness = witness_of(listing->region, listing->loop,
                              narrowed(arena, best.path->pdata[0], blame.dependence));
    return best;
}

const char *obstacle_edge_text(const Listing *listing, const Dependence *dep)
{
    Arena *arena = listing->region->arena;
    const char *distances = distances_text(arena, dep, false);
    bool flows = listing_has_flow(listing, dep), measured = !strchr(distances, '?');

    return arena_printf(
        arena, "%s from %s to %s, %s %s: %s", dep_kind_noun(dep->kind),
        listing_reference(listing, dep->source), listing_reference(listing, dep->sink),
        measured ? "distance" : "direction", measured ? distances : directions_text(arena, dep),
        dep->exact ? (flows ? "a proven flow of values" : "proven reuse of storage")
                   : (flows ? "an assumed flow of values" : "assumed reuse of storage"));
}
