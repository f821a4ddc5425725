/* Builds communication graphs, from a list of exchanges or to a pattern. */
#include "backend/machines/mapping/traffic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int link_compare(const void *a, const void *b)
{
    return ((const Link *)a)->rank - ((const Link *)b)->rank;
}

const Link *traffic_link(const Traffic *traffic, int from, int to)
{
    return bsearch(&(Link){.rank = to}, traffic->links + traffic->first[from],
                   traffic->first[from + 1] - traffic->first[from], sizeof(Link), link_compare);
}

/* Sorts the links of each rank, and joins those that lead to one rank. */
static void merge_links(int ranks, int *first, Link *links)
{
    int kept = 0;

    for (int rank = 0; rank < ranks; rank++) {
        int start = first[rank], end = first[rank + 1];

        qsort(links + start, end - start, sizeof(Link), link_compare);
        first[rank] = kept;
        for (int i = start; i < end; i++) {
            if (kept > first[rank] && links[kept - 1].rank == links[i].rank) {
                links[kept - 1].bytes += links[i].bytes;
                links[kept - 1].messages += links[i].messages;
            } else {
                links[kept++] = links[i];
            }
        }
    }
    first[ranks] = kept;
}

Traffic *traffic_new(Arena *arena, int ranks, const GArray *exchanges)
{
    const Exchange *all = (const Exchange *)exchanges->data;
    int *first = NEW_ARRAY(arena, int, ranks + 1);
    Link *links = NEW_ARRAY(arena, Link, 2 * exchanges->len);

    for (guint i = 0; i < exchanges->len; i++) {
        first[all[i].from] += all[i].from != all[i].to.rank;
        first[all[i].to.rank] += all[i].from != all[i].to.rank;
    }
    for (int rank = 0; rank < ranks; rank++)
        first[rank + 1] += first[rank];
    for (guint i = 0; i < exchanges->len; i++) {
        Link link = all[i].to;

        if (all[i].from == link.rank)
            continue;
        links[--first[all[i].from]] = link;
        links[--first[link.rank]] = (Link){all[i].from, link.messages, link.bytes};
    }
    merge_links(ranks, first, links);
    return arena_copy(arena, &(Traffic){ranks, first, links}, sizeof(Traffic));
}

Traffic *traffic_prefix(Arena *arena, const Traffic *traffic, int ranks)
{
    g_autoptr(GArray) exchanges = g_array_new(false, false, sizeof(Exchange));

    for (int rank = 0; rank < ranks; rank++)
        for (int i = traffic->first[rank]; i < traffic->first[rank + 1]; i++)
            if (traffic->links[i].rank < rank)
                g_array_append_val(exchanges, ((Exchange){rank, traffic->links[i]}));
    return traffic_new(arena, ranks, exchanges);
}

/* ---- Patterns ---- */

static void exchange(GArray *exchanges, int from, int to, double megabytes)
{
    g_array_append_val(exchanges, ((Exchange){from, {to, 1, round(megabytes * 1e6)}}));
}

/* As near to a square or a cube as the factors of `ranks` allow. */
static void add_grid(GArray *exchanges, int ranks, int dimensions)
{
    for (int stride = 1; dimensions > 0; dimensions--) {
        int left = ranks / stride, side = (int)(pow(left, 1.0 / dimensions) + 1e-6);

        while (left % side != 0)
            side--;
        for (int rank = 0; rank < ranks; rank++)
            if (rank / stride % side < side - 1)
                exchange(exchanges, rank, rank + stride, 1);
        stride *= side;
    }
}

/* Each rank picks three partners, near ones more often than far ones. */
static void add_irregular(GArray *exchanges, int ranks)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(ranks);

    for (int i = 0; i < 3 * ranks; i++) {
        int distance = (int)pow(ranks, pow(g_rand_double(random), 3));

        exchange(exchanges, i / 3, (i / 3 + distance) % ranks,
                 g_rand_double_range(random, 0.1, 1.9));
    }
}

Traffic *traffic_pattern(Arena *arena, const char *name, int ranks)
{
    g_autoptr(GArray) exchanges = g_array_new(false, false, sizeof(Exchange));

    if (strcmp(name, "ring") == 0) {
        add_grid(exchanges, ranks, 1);
        if (ranks > 2)
            exchange(exchanges, 0, ranks - 1, 1);
    } else if (strcmp(name, "grid2") == 0) {
        add_grid(exchanges, ranks, 2);
    } else if (strcmp(name, "grid3") == 0) {
        add_grid(exchanges, ranks, 3);
    } else if (strcmp(name, "irregular") == 0) {
        add_irregular(exchanges, ranks);
    } else {
        return NULL;
    }
    return traffic_new(arena, ranks, exchanges);
}
