/* The SPEC of `doall map --machine`. */
#include "backend/machines/mapping/report.h"
#include "tests/fuzz/fuzz.h"

bool fuzz(Arena *arena, Diagnostics *diagnostics, const char *text, G_GNUC_UNUSED size_t length)
{
    const char *fault = NULL;
    const Cluster *cluster = cluster_parse(arena, text, &fault);

    if (fault)
        diagnose_error(diagnostics, (Span){0}, "%s", fault);
    if (cluster)
        g_assert(cluster->cores % cluster->node_cores == 0 && *cluster_text(arena, cluster));
    return cluster;
}
