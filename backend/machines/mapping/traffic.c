/* Builds communication graphs from lists of exchanges. */
#include "backend/machines/mapping/traffic.h"

#include <stdlib.h>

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
