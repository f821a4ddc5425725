/* Finds a dependence that a run has reversed. Each access is looked up in the other run, and then
 * held against the last write of its cell and, if it writes, the reads since. */
#include "backend/course/trace/reversal.h"

#include "analysis/dependence.h"

/* ---- The same access in two runs ---- */

static guint hash_access(const void *key)
{
    const Event *event = key;
    guint hash = g_direct_hash(event->reference);

    for (const Iteration *at = event->iteration; at; at = at->outer)
        hash = hash * 8191 + (guint)at->trip;
    return hash;
}

static gboolean same_access(const void *first, const void *second)
{
    const Event *a = first, *b = second;
    const Iteration *x = a->iteration, *y = b->iteration;

    while (x && y && x->trip == y->trip) {
        x = x->outer;
        y = y->outer;
    }
    return !x && !y && a->reference == b->reference && a->stmt == b->stmt && a->write == b->write;
}

/* Within a DO WHILE an access recurs, so each has a queue of its times. */
static GHashTable *times_of(Arena *arena, const GArray *events)
{
    GHashTable *times = arena_own(
        arena, g_hash_table_new_full(hash_access, same_access, NULL, (GDestroyNotify)g_queue_free),
        (GDestroyNotify)g_hash_table_unref);

    for (guint i = 0; i < events->len; i++) {
        Event *event = &g_array_index(events, Event, i);

        if (!g_hash_table_contains(times, event))
            g_hash_table_insert(times, event, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(times, event), event);
    }
    return times;
}

/* ---- The search ---- */

/* Accesses of the reordered run, whose addresses give their order there. */
typedef struct {
    const Event *write; /* the last so far in sequential order */
    const Event *read;  /* of those since, the one that the reordered run makes last */
} History;

static const char *access_place(Arena *arena, const Event *event)
{
    return arena_printf(arena, "line %d%s%s", span_line(event->stmt->span),
                        event->iteration ? " at " : "", iteration_text(arena, event->iteration));
}

static const char *describe(Arena *arena, const Event *source, const Event *sink)
{
    DepKind kind = !source->write ? DEP_ANTI : sink->write ? DEP_OUTPUT : DEP_TRUE;

    return arena_printf(arena,
                        "In sequential order, %s %s `%s`, and %s then %s it. Vector order reverses "
                        "that %s%sdependence.",
                        access_place(arena, source), source->write ? "writes" : "reads",
                        cell_text(arena, &sink->cell), access_place(arena, sink),
                        sink->write ? "overwrites" : "reads", dep_kind_name(kind),
                        kind == DEP_ANTI ? "" : " ");
}

const char *first_reversal(Arena *arena, const GArray *sequential, const GArray *reordered)
{
    GHashTable *times = times_of(arena, reordered), *histories = cell_map(arena);

    for (guint i = 0; i < sequential->len; i++) {
        Event *event = &g_array_index(sequential, Event, i);
        GQueue *queue = g_hash_table_lookup(times, event);
        const Event *moved = queue ? g_queue_pop_head(queue) : NULL;
        History *history = g_hash_table_lookup(histories, &event->cell);

        if (!moved)
            continue;
        if (!history)
            g_hash_table_insert(histories, &event->cell, history = NEW(arena, History));
        if (event->write && history->read && history->read > moved)
            return describe(arena, history->read, event);
        if (history->write && history->write > moved)
            return describe(arena, history->write, event);
        if (event->write)
            *history = (History){moved, NULL};
        else if (!history->read || moved > history->read)
            history->read = moved;
    }
    return NULL;
}
