/* The objective of a mapping. Under Hockney's model a link takes its messages times the latency,
 * plus its bytes over the bandwidth, of the level at which its two cores part. */
#include "backend/machines/mapping/cluster.h"

#include <stdlib.h>

/* The level at which two cores part. */
static int cluster_parting(const Cluster *cluster, int core, int other)
{
    int level = 0;

    while (level < cluster->depth - 1 &&
           core / cluster->levels[level].cores == other / cluster->levels[level].cores)
        level++;
    return level;
}

double rank_time(const Cluster *cluster, const Traffic *traffic, const int *cores, int rank)
{
    double time = 0;

    for (int i = traffic->first[rank]; i < traffic->first[rank + 1]; i++) {
        const Link *link = &traffic->links[i];
        const Level *level =
            &cluster->levels[cluster_parting(cluster, cores[rank], cores[link->rank])];

        time += link_time(link, level_price(level));
    }
    return time;
}

Score mapping_score(const Cluster *cluster, const Traffic *traffic, const int *cores)
{
    Score score = {0};

    for (int rank = 0; rank < traffic->ranks; rank++) {
        double time = rank_time(cluster, traffic, cores, rank);

        score.mean += time / traffic->ranks;
        if (time > score.time) {
            score.time = time;
            score.slowest = rank;
        }
        for (int i = traffic->first[rank]; i < traffic->first[rank + 1]; i++) {
            const Link *link = &traffic->links[i];

            if (link->rank > rank)
                score.bytes[cluster_parting(cluster, cores[rank], cores[link->rank])] +=
                    link->bytes;
        }
    }
    return score;
}

/* ---- The lower bound ---- */

/* A core has `count` others at this price. */
typedef struct {
    double price;
    int count;
} Seats;

static int rising(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The least that these amounts can cost. `seats` are by rising price. */
static double cheapest(double *amounts, int count, const Seats *seats)
{
    double cost = 0;

    qsort(amounts, count, sizeof *amounts, rising);
    for (; count > 0; seats++)
        for (int taken = 0; taken < seats->count && count > 0; taken++)
            cost += seats->price * amounts[--count];
    return cost;
}

double mapping_bound(const Cluster *cluster, const Traffic *traffic)
{
    Seats for_bytes[MOST_LEVELS], for_messages[MOST_LEVELS];
    g_autofree double *bytes = g_new(double, traffic->ranks);
    g_autofree double *messages = g_new(double, traffic->ranks);
    double bound = 0;

    for (int i = 0; i < cluster->depth; i++) {
        const Level *level = &cluster->levels[i];

        for_bytes[i] = (Seats){1 / level->bandwidth, (level->count - 1) * level->cores};
        for_messages[i] = (Seats){level->latency, for_bytes[i].count};
    }
    qsort(for_bytes, cluster->depth, sizeof(Seats), rising);
    qsort(for_messages, cluster->depth, sizeof(Seats), rising);
    for (int rank = 0; rank < traffic->ranks; rank++) {
        int count = 0;

        for (int i = traffic->first[rank]; i < traffic->first[rank + 1]; i++, count++) {
            bytes[count] = traffic->links[i].bytes;
            messages[count] = traffic->links[i].messages;
        }

        double time = cheapest(bytes, count, for_bytes) + cheapest(messages, count, for_messages);

        bound = MAX(bound, time);
    }
    return bound;
}
