/* Partitions by METIS, and repairs the sizes of the parts, which METIS only approaches. */
#include "backend/machines/mapping/partition.h"

#include <metis.h>
#include <string.h>

G_STATIC_ASSERT(sizeof(idx_t) == sizeof(int));

const char *partitioner_name(Partitioner partitioner)
{
    return (const char *[]){"bisection", "kway", "layers", "all"}[partitioner];
}

static void run_metis(CutGraph *graph, int count, bool kway, int seed, int *parts)
{
    idx_t options[METIS_NOPTIONS], constraints = 1, cut;

    METIS_SetDefaultOptions(options);
    options[METIS_OPTION_SEED] = seed;
    options[METIS_OPTION_UFACTOR] = kway ? 5 : 1;

    /* Should it fail, the repair shares out the one part that is left. */
    if ((kway ? METIS_PartGraphKway : METIS_PartGraphRecursive)(
            &graph->vertices, &constraints, graph->first, graph->neighbours, NULL, NULL,
            graph->weights, &count, NULL, NULL, options, &cut, parts) != METIS_OK)
        memset(parts, 0, graph->vertices * sizeof *parts);
}

/* ---- Layers ---- */

static bool on_cut(const CutGraph *graph, const int *sides, int vertex)
{
    for (int i = graph->first[vertex]; i < graph->first[vertex + 1]; i++)
        if (sides[graph->neighbours[i]] != sides[vertex])
            return true;
    return false;
}

/* Extends `order`, which has `count` vertices, breadth first to all. Each new vertex takes the side
 * of the one that reached it; what nothing reaches comes last, on side 1. */
static void spread(const CutGraph *graph, int *order, int count, int *sides)
{
    g_autofree bool *seen = g_new0(bool, graph->vertices);

    for (int i = 0; i < count; i++)
        seen[order[i]] = true;
    for (int next = 0, unseen = 0; next < graph->vertices; next++) {
        if (next == count) {
            while (seen[unseen])
                unseen++;
            seen[order[count++] = unseen] = true;
            sides[unseen] = 1;
        }
        for (int i = graph->first[order[next]]; i < graph->first[order[next] + 1]; i++) {
            int neighbour = graph->neighbours[i];

            if (!seen[neighbour]) {
                seen[order[count++] = neighbour] = true;
                sides[neighbour] = sides[order[next]];
            }
        }
    }
}

/* Sorts the vertices by which end of `edge` is nearer, which in a grid is a straight cut, and then
 * slices them by their distance from that cut. Returns the weight between the slices. */
static int64_t slice(const CutGraph *graph, int edge, int count, int *parts)
{
    g_autofree int *sides = g_new0(int, graph->vertices), *order = g_new0(int, graph->vertices);
    int down = 0, border = 0;
    int64_t weight = 0;

    while (graph->first[order[0] + 1] <= edge)
        order[0]++;
    sides[order[1] = graph->neighbours[edge]] = 1;
    spread(graph, order, 2, sides);
    for (int i = 0; i < graph->vertices; i++) {
        down += sides[order[i]] == 0;
        if (on_cut(graph, sides, order[i]))
            order[border++] = order[i];
    }
    spread(graph, order, border, sides);
    for (int i = 0, up = down; i < graph->vertices; i++)
        parts[order[i]] =
            (int)((int64_t)(sides[order[i]] ? up++ : --down) * count / graph->vertices);
    for (int vertex = 0; vertex < graph->vertices; vertex++)
        for (int i = graph->first[vertex]; i < graph->first[vertex + 1]; i++)
            weight += parts[graph->neighbours[i]] != parts[vertex] ? graph->weights[i] : 0;
    return weight;
}

/* Where cuts meet, a vertex has an edge across each. Parallel cuts cost more in sum, but less at
 * the worst vertex. */
static void cut_layers(const CutGraph *graph, int count, int seed, int *parts)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree int *trial = g_new0(int, graph->vertices);
    int64_t least = INT64_MAX;

    for (int tries = 0; tries < 4; tries++) {
        int edge = g_rand_int_range(random, 0, graph->first[graph->vertices]);
        int64_t weight = slice(graph, edge, count, trial);

        if (weight < least) {
            least = weight;
            memcpy(parts, trial, graph->vertices * sizeof *parts);
        }
    }
}

/* ---- Repair ---- */

typedef struct {
    int size, head;  /* its vertices form a list */
    int search;      /* the last that reached it */
    int from, giver; /* in that search: the part before it, and the vertex which that hands over */
    int64_t gain;    /* in the cut, from that move */
    int64_t pull;    /* the weight of one vertex's edges into it; else 0 */
} Part;

typedef struct {
    const CutGraph *graph;
    int count, capacity;
    int *part_of, *next;
    Part *parts;
    int *queue, queued;
    int search;
} Repair;

static void join_part(Repair *repair, int vertex, int part)
{
    repair->part_of[vertex] = part;
    repair->next[vertex] = repair->parts[part].head;
    repair->parts[part].head = vertex;
    repair->parts[part].size++;
}

static void hand_over(Repair *repair, int vertex, int part)
{
    Part *old = &repair->parts[repair->part_of[vertex]];
    int *link = &old->head;

    while (*link != vertex)
        link = &repair->next[*link];
    *link = repair->next[vertex];
    old->size--;
    join_part(repair, vertex, part);
}

/* Offers the vertex to each part that it touches and that the search has not reached otherwise. */
static void offer(Repair *repair, int vertex)
{
    const CutGraph *graph = repair->graph;
    int own = repair->part_of[vertex], start = graph->first[vertex], end = graph->first[vertex + 1];

    for (int i = start; i < end; i++)
        repair->parts[repair->part_of[graph->neighbours[i]]].pull += graph->weights[i];
    for (int i = start; i < end; i++) {
        int index = repair->part_of[graph->neighbours[i]];
        Part *part = &repair->parts[index];
        int64_t gain = part->pull - repair->parts[own].pull;
        bool fresh = part->search != repair->search;

        if (fresh)
            repair->queue[repair->queued++] = index;
        if (fresh || (part->from == own && gain > part->gain))
            *part = (Part){part->size, part->head, repair->search, own, vertex, gain, part->pull};
    }
    for (int i = start; i < end; i++)
        repair->parts[repair->part_of[graph->neighbours[i]]].pull = 0;
}

/* The nearest part with room, by a breadth-first search from `full`. */
static int find_room(Repair *repair, int full)
{
    Part *parts = repair->parts;
    int room = 0;

    parts[full].search = ++repair->search;
    parts[full].from = -1;
    repair->queue[0] = full;
    repair->queued = 1;
    for (int next = 0; next < repair->queued; next++) {
        int part = repair->queue[next];

        if (parts[part].size < repair->capacity)
            return part;
        for (int vertex = parts[part].head; vertex >= 0; vertex = repair->next[vertex])
            offer(repair, vertex);
    }
    while (parts[room].size >= repair->capacity)
        room++;
    parts[room].from = full;
    parts[room].giver = parts[full].head;
    return room;
}

/* Each part on the way from a full one to one with room hands a vertex on. So no vertex ends up
 * far from its neighbours. */
static void repair_sizes(const CutGraph *graph, int count, int capacity, int *part_of)
{
    g_autofree Part *parts = g_new0(Part, count);
    g_autofree int *next = g_new(int, graph->vertices), *queue = g_new(int, count);
    Repair repair = {graph, count, capacity, .part_of = part_of, next, parts, queue};

    for (int part = 0; part < count; part++)
        parts[part].head = -1;
    for (int vertex = 0; vertex < graph->vertices; vertex++)
        join_part(&repair, vertex, part_of[vertex]);
    for (int full = 0; full < count; full++)
        while (parts[full].size > capacity)
            for (int part = find_room(&repair, full); part != full; part = parts[part].from)
                hand_over(&repair, parts[part].giver, part);
}

void partition(CutGraph *graph, int capacity, Partitioner partitioner, int seed, int *parts)
{
    int count = (graph->vertices + capacity - 1) / capacity;

    if (count <= 1 || graph->first[graph->vertices] == 0) {
        for (int vertex = 0; vertex < graph->vertices; vertex++)
            parts[vertex] = vertex / capacity;
        return;
    }
    if (partitioner == PARTITION_LAYERS)
        cut_layers(graph, count, seed, parts);
    else
        run_metis(graph, count, partitioner == PARTITION_KWAY, seed, parts);
    repair_sizes(graph, count, capacity, parts);
}
