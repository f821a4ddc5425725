/* The communication graph in METIS's format: a vertex for each rank, and the bytes that two have
 * sent each other as the weight of their edge. Comments give what each rank sent in all. Which
 * pairs carry a broadcast or a reduction is MPI's choice, so those are in no edge. */
#include "backend/runtime/mpi/traffic.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGES, BYTES, COLLECTIVES, COLLECTIVE_BYTES, TOTALS };

static struct {
    long *counts; /* the totals, and then the bytes for each rank; NULL if nothing is counted */
} traffic;

void traffic_start(void)
{
    const char *path = getenv("DOALL_GRAPH");
    bool wanted = path && *path;

    broadcast(&wanted, sizeof wanted, 0);
    if (wanted)
        traffic.counts = zeroed(sizeof(long) * (TOTALS + (size_t)whole_team().size));
}

void traffic_count(int peer, size_t bytes)
{
    if (!traffic.counts)
        return;
    traffic.counts[MESSAGES]++;
    traffic.counts[BYTES] += (long)bytes;
    traffic.counts[TOTALS + peer] += (long)bytes;
}

void traffic_count_collective(size_t bytes)
{
    if (!traffic.counts || team().size == 1)
        return;
    traffic.counts[COLLECTIVES]++;
    traffic.counts[COLLECTIVE_BYTES] += (long)bytes;
}

static long bytes_between(const long *rows, long size, long a, long b)
{
    return rows[a * (TOTALS + size) + TOTALS + b] + rows[b * (TOTALS + size) + TOTALS + a];
}

static void write_graph(FILE *file, const long *rows, long size)
{
    long edges = 0, heaviest = 0;

    for (long a = 0; a < size; a++) {
        const long *totals = rows + a * (TOTALS + size);

        fprintf(file, "%% rank %ld: %ld messages of %ld bytes, %ld collectives of %ld bytes\n", a,
                totals[MESSAGES], totals[BYTES], totals[COLLECTIVES], totals[COLLECTIVE_BYTES]);
        for (long b = 0; b < a; b++) {
            edges += bytes_between(rows, size, a, b) > 0;
            heaviest = greater(heaviest, bytes_between(rows, size, a, b));
        }
    }

    long unit = heaviest / INT32_MAX + 1;

    if (unit > 1)
        fprintf(file, "%% To fit 32 bits, weights are in units of %ld bytes.\n", unit);
    fprintf(file, "%ld %ld 001\n", size, edges);
    for (long a = 0; a < size; a++) {
        const char *separator = "";

        for (long b = 0; b < size; b++) {
            long bytes = bytes_between(rows, size, a, b);

            if (bytes > 0) {
                fprintf(file, "%s%ld %ld", separator, b + 1, (bytes + unit - 1) / unit);
                separator = " ";
            }
        }
        fputc('\n', file);
    }
}

void traffic_finish(void)
{
    Team all = whole_team();
    int length = TOTALS + all.size;

    if (!traffic.counts)
        return;

    long *rows = zeroed(all.rank == 0 ? sizeof(long) * length * all.size : 0);

    MPI_Gather(traffic.counts, length, MPI_LONG, rows, length, MPI_LONG, 0, all.ranks);

    const char *path = all.rank == 0 ? getenv("DOALL_GRAPH") : NULL;
    FILE *file = path ? fopen(path, "w") : NULL;

    if (file)
        write_graph(file, rows, all.size);
    if (path && (!file || fclose(file) != 0))
        fail("cannot write '%s': %s", path, strerror(errno));
    free_zeroed(rows);
}
