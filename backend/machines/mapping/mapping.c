/* HierarchicMap (Kurnosov and Paznikov): the ranks are partitioned among the elements of the top
 * level, each part among its element's children, and so on down to the cores.
 *
 * A partitioner lowers the sum of the cut, but the objective is the time of the slowest rank. So a
 * link weighs the square of its time, and more the slower its ranks already are; each level is cut
 * several times and keeps the cut with the best objective, and refine.c improves that. Work is
 * counted, never timed. */
#include "backend/machines/mapping/mapping.h"

#include "backend/machines/mapping/refine.h"

#include <math.h>
#include <string.h>

typedef struct {
    const Cluster *cluster;
    const Traffic *traffic;
    MapMethod method;
    GRand *random;
    double bound;
    int64_t work; /* of refinement, for each level */
    int cuts;     /* of each level */
} Mapper;

int *map_linearly(Arena *arena, int ranks)
{
    int *cores = NEW_ARRAY(arena, int, ranks);

    for (int rank = 0; rank < ranks; rank++)
        cores[rank] = rank;
    return cores;
}

int *map_round_robin(Arena *arena, const Cluster *cluster, int ranks)
{
    int *cores = NEW_ARRAY(arena, int, ranks), nodes = cluster->cores / cluster->node_cores;

    for (int rank = 0; rank < ranks; rank++)
        cores[rank] = rank % nodes * cluster->node_cores + rank / nodes;
    return cores;
}

/* ---- One cut of a level ---- */

/* The ranks of each element of the level above. */
typedef struct {
    int count;
    const int *of_rank;
    int *first, *members; /* as for links */
    int *places;          /* by rank: among its parent's members */
} Parents;

static Parents parents_of(Arena *arena, int ranks, const int *of_rank, int count)
{
    Parents parents = {count, of_rank, NEW_ARRAY(arena, int, count + 1),
                       NEW_ARRAY(arena, int, ranks), NEW_ARRAY(arena, int, ranks)};

    for (int rank = 0; rank < ranks; rank++)
        parents.places[rank] = parents.first[of_rank[rank] + 1]++;
    for (int parent = 0; parent < count; parent++)
        parents.first[parent + 1] += parents.first[parent];
    for (int rank = 0; rank < ranks; rank++)
        parents.members[parents.first[of_rank[rank]] + parents.places[rank]] = rank;
    return parents;
}

/* The links within one parent. Their weights are scaled so that METIS's sums cannot overflow. */
static CutGraph graph_within(Arena *arena, const Traffic *traffic, const Parents *parents,
                             int parent, Price price, const double *urgency)
{
    const int *members = parents->members + parents->first[parent];
    int count = parents->first[parent + 1] - parents->first[parent], edges = 0;
    double total = 1e-300;

    for (int i = 0; i < count; i++)
        edges += traffic->first[members[i] + 1] - traffic->first[members[i]];

    CutGraph graph = {count, NEW_ARRAY(arena, int, count + 1), NEW_ARRAY(arena, int, edges),
                      NEW_ARRAY(arena, int, edges)};
    double *weights = NEW_ARRAY(arena, double, edges);

    edges = 0;
    for (int i = 0; i < count; graph.first[++i] = edges) {
        for (int j = traffic->first[members[i]]; j < traffic->first[members[i] + 1]; j++) {
            const Link *link = &traffic->links[j];

            if (parents->of_rank[link->rank] != parent)
                continue;
            weights[edges] =
                pow(link_time(link, price), 2) * (urgency[members[i]] + urgency[link->rank]);
            total += weights[edges];
            graph.neighbours[edges++] = parents->places[link->rank];
        }
    }
    for (int i = 0; i < edges; i++)
        graph.weights[i] = 1 + (int)(weights[i] / total * 5e8);
    return graph;
}

static void cut_level(const Mapper *mapper, const Level *level, const Parents *parents,
                      Partitioner partitioner, const double *urgency, int *group_of)
{
    Price price = level_price(level);

    for (int parent = 0; parent < parents->count; parent++) {
        if (parents->first[parent] == parents->first[parent + 1])
            continue;

        g_autoptr(Arena) arena = arena_new();
        CutGraph graph = graph_within(arena, mapper->traffic, parents, parent, price, urgency);
        int *parts = NEW_ARRAY(arena, int, graph.vertices);

        partition(&graph, level->cores, partitioner, g_rand_int_range(mapper->random, 1, INT_MAX),
                  parts);
        for (int i = 0; i < graph.vertices; i++)
            group_of[parents->members[parents->first[parent] + i]] =
                parent * level->count + parts[i];
    }
}

/* ---- The best of several cuts ---- */

/* A norm that the slowest ranks dominate. Unlike the largest time, it tells a cut with one slow
 * rank, which refinement may mend, from a cut with many. */
static double soft_largest(const Grouping *grouping, const int *group_of)
{
    int ranks = grouping->traffic->ranks;
    g_autofree double *times = g_new(double, ranks);
    double largest = grouping_times(grouping, group_of, times), sum = 0;

    for (int rank = 0; rank < ranks && largest > 0; rank++)
        sum += pow(times[rank] / largest, 32);
    return largest * pow(sum, 1.0 / 32);
}

/* The slowest rank's urgency grows by `rate` times itself, and the others' by less. */
static void add_urgency(const Grouping *grouping, const int *group_of, double rate, double *urgency)
{
    int ranks = grouping->traffic->ranks;
    g_autofree double *times = g_new(double, ranks);
    double largest = grouping_times(grouping, group_of, times);

    for (int rank = 0; rank < ranks && largest > 0; rank++)
        urgency[rank] *= (1 + rate * pow(times[rank] / largest, 4)) / (1 + rate / 2);
}

/* Layers suit only regular graphs, and there two tries are enough. */
static Partitioner partitioner_for(const Mapper *mapper, int cut)
{
    if (mapper->method.partitioner != PARTITIONERS)
        return mapper->method.partitioner;
    if (cut == 1 || cut == 4)
        return PARTITION_LAYERS;
    return cut % 3 == 2 ? PARTITION_KWAY : PARTITION_BISECTION;
}

/* Replaces each rank's element of the level above by one of this level. */
static void map_level(const Mapper *mapper, int index, int *group_of)
{
    g_autoptr(Arena) arena = arena_new();
    const Traffic *traffic = mapper->traffic;
    const Level *level = &mapper->cluster->levels[index];
    const Grouping *grouping = grouping_new(arena, mapper->cluster, traffic, index, mapper->bound);
    int ranks = traffic->ranks, *trial = NEW_ARRAY(arena, int, ranks);
    Parents parents = parents_of(arena, ranks, arena_copy(arena, group_of, ranks * sizeof(int)),
                                 grouping->groups / level->count);
    double *urgency = NEW_ARRAY(arena, double, ranks), best = INFINITY;

    for (int rank = 0; rank < ranks; rank++) {
        trial[rank] = group_of[rank] * level->count;
        urgency[rank] = 1;
    }
    if (parents.count > 1)
        add_urgency(grouping, trial, 8, urgency);
    for (int cut = 0; cut < mapper->cuts; cut++) {
        Partitioner partitioner = partitioner_for(mapper, cut);

        cut_level(mapper, level, &parents, partitioner, urgency, trial);
        if (partitioner != PARTITION_LAYERS)
            add_urgency(grouping, trial, 3, urgency);
        refine_largest(grouping, trial, mapper->work / 2 / mapper->cuts, mapper->random);

        double score = soft_largest(grouping, trial);

        if (score < best) {
            best = score;
            memcpy(group_of, trial, ranks * sizeof(int));
        }
    }
    refine_largest(grouping, group_of, mapper->work * 3 / 4, mapper->random);
    refine_sum(grouping, group_of, MIN(mapper->work / 8, INT64_C(200) * traffic->first[ranks]),
               mapper->random);
}

/* Gives each rank a core of its group, which has `capacity`. Siblings are alike, so they are
 * renumbered in the order of their lowest ranks: rank 0 is on the first host. */
static int *cores_of_groups(Arena *arena, const Cluster *cluster, int ranks, const int *group_of,
                            int capacity)
{
    int *cores = NEW_ARRAY(arena, int, ranks);

    for (const Level *level = cluster->levels; level < cluster->levels + cluster->depth; level++) {
        int elements = cluster->cores / level->cores;
        g_autofree int *places = g_new0(int, elements); /* from 1 */
        g_autofree int *taken = g_new0(int, elements / level->count);

        for (int rank = 0; rank < ranks; rank++) {
            int core = group_of[rank] * capacity;
            int *place = &places[level->cores > 1 ? core / level->cores : rank];
            int parent = cores[rank] / level->cores / level->count;

            if (*place == 0)
                *place = ++taken[parent];
            cores[rank] += (*place - 1) * level->cores;
        }
    }
    return cores;
}

static int *map_levels(Arena *arena, const Mapper *mapper)
{
    const Cluster *cluster = mapper->cluster;
    int ranks = mapper->traffic->ranks, *group_of = NEW_ARRAY(arena, int, ranks);
    int capacity = cluster->cores;

    for (int i = 0; cluster->levels[i].cores > 1; i++) {
        if (cluster->levels[i].count > 1)
            map_level(mapper, i, group_of);
        capacity = cluster->levels[i].cores;
    }
    return cores_of_groups(arena, cluster, ranks, group_of, capacity);
}

/* The first elements that hold this many ranks. Their cores keep their numbers. */
static Cluster first_part(const Cluster *cluster, int ranks)
{
    Cluster part = *cluster;

    for (int i = 0; i < part.depth; i++) {
        part.levels[i].count = (ranks - 1) / part.levels[i].cores + 1;
        part.cores = part.levels[i].count * part.levels[i].cores;
        for (int above = 0; above < i; above++)
            part.levels[above].cores = part.cores;
        if (part.levels[i].count > 1)
            break;
    }
    return part;
}

static bool is_better(Score a, Score b)
{
    return a.time < b.time * (1 - 1e-9) || (a.time <= b.time && a.mean < b.mean);
}

int *map_hierarchically(Arena *arena, const Cluster *cluster, const Traffic *traffic,
                        MapMethod method)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double size = traffic->ranks + traffic->first[traffic->ranks], effort = method.effort;

    /* A small graph gets more of everything for each of its links, and several fresh starts. */
    int starts = (int)MAX(MIN(effort, 4) * MIN(pow(5e5 / size, 0.25), 6), 1);
    Cluster part = first_part(cluster, traffic->ranks);
    Mapper mapper = {
        &part,
        traffic,
        method,
        random,
        mapping_bound(cluster, traffic),
        .work = (int64_t)(effort * MIN(4e3 * size, 3e7)),
        .cuts = (int)CLAMP(effort * 8e5 / size, 1 + MIN(effort, 1), 1 + MIN(24 * effort, 99))};
    int *best = map_linearly(arena, traffic->ranks);
    Score best_score = mapping_score(cluster, traffic, best);

    for (int start = 0; start <= starts; start++) {
        int *cores = start < starts ? map_levels(arena, &mapper)
                                    : map_round_robin(arena, cluster, traffic->ranks);
        Score score = mapping_score(cluster, traffic, cores);

        if (is_better(score, best_score)) {
            best = cores;
            best_score = score;
        }
    }
    return best;
}
