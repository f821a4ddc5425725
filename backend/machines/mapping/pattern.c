/* Made-up communication graphs. */
#include "backend/machines/mapping/traffic.h"

#include <math.h>
#include <string.h>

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
