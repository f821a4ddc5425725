/* Open MPI's rankfile and Slurm's host file. */
#include "backend/machines/mapping/launcher.h"

static const char *host_of(const Comparison *comparison, const GPtrArray *hosts, int rank)
{
    return hosts->pdata[comparison->cores[rank] / comparison->cluster->node_cores];
}

void write_rankfile(const Comparison *comparison, const GPtrArray *hosts, GString *out)
{
    for (int rank = 0; rank < comparison->traffic->ranks; rank++)
        g_string_append_printf(out, "rank %d=%s slot=%d\n", rank, host_of(comparison, hosts, rank),
                               comparison->cores[rank] % comparison->cluster->node_cores);
}

void write_slurm_hosts(const Comparison *comparison, const GPtrArray *hosts, GString *out)
{
    for (int rank = 0; rank < comparison->traffic->ranks; rank++)
        g_string_append_printf(out, "%s\n", host_of(comparison, hosts, rank));
}
