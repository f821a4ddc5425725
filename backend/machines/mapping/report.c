/* A mapping as text and as JSON. */
#include "backend/machines/mapping/report.h"

#include "backend/machines/words.h"
#include "backend/page/json.h"

#include <math.h>

enum { LISTED_RANKS = 256 };

Comparison *comparison_new(Arena *arena, const Cluster *cluster, const Traffic *traffic,
                           const int *cores)
{
    Comparison *comparison = NEW(arena, Comparison);

    *comparison = (Comparison){
        cluster,
        traffic,
        cores,
        {mapping_score(cluster, traffic, cores),
         mapping_score(cluster, traffic, map_linearly(arena, traffic->ranks)),
         mapping_score(cluster, traffic, map_round_robin(arena, cluster, traffic->ranks))},
        mapping_bound(cluster, traffic)};
    return comparison;
}

int nodes_used(const Comparison *comparison)
{
    int last = 0;

    for (int rank = 0; rank < comparison->traffic->ranks; rank++)
        last = MAX(last, comparison->cores[rank]);
    return last / comparison->cluster->node_cores + 1;
}

const char *placing_name(int placing)
{
    return (const char *[]){"mapped", "linear", "round-robin"}[placing];
}

const char *quantity_text(Arena *arena, double value, const char *unit)
{
    static const char *const prefixes[] = {"p", "n", "u", "m", "", "k", "M", "G", "T", "P"};
    int power = value > 0 ? (int)floor(log10(value * 1.0005) / 3) : 0;

    power = CLAMP(power, -4, *unit == 's' ? 0 : 5);
    return arena_printf(arena, "%.3g %s%s", value / pow(1000, power), prefixes[power + 4], unit);
}

const char *cluster_text(Arena *arena, const Cluster *cluster)
{
    GString *text = arena_string(arena);

    for (int i = 0; i < cluster->depth; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? " of " : "",
                               counted(arena, cluster->levels[i].count, cluster->levels[i].name));
    return text->str;
}

/* ---- Text ---- */

static void print_scores(Arena *arena, const Comparison *comparison, GString *out)
{
    const Cluster *cluster = comparison->cluster;
    const Score *scores = comparison->scores;

    g_string_append_printf(out, "\n%-40s", "");
    for (int i = 0; i < PLACINGS; i++)
        g_string_append_printf(out, "%13s", placing_name(i));
    g_string_append_printf(out, "\n%-40s", "time of the slowest rank");
    for (int i = 0; i < PLACINGS; i++)
        g_string_append_printf(out, "%13s", quantity_text(arena, scores[i].time, "s"));
    g_string_append_printf(out, "\n%-40s", "  as a multiple of the mapping's");
    for (int i = 0; i < PLACINGS; i++)
        g_string_append_printf(out, "%13.2f", scores->time > 0 ? scores[i].time / scores->time : 1);
    g_string_append_printf(out, "\n%-40s", "mean time of a rank");
    for (int i = 0; i < PLACINGS; i++)
        g_string_append_printf(out, "%13s", quantity_text(arena, scores[i].mean, "s"));
    for (int depth = 0; depth < cluster->depth; depth++) {
        const Level *level = &cluster->levels[depth];
        const char *latency =
            level->latency > 0
                ? arena_printf(arena, ", %s", quantity_text(arena, level->latency, "s"))
                : "";

        g_string_append_printf(out, "\n%-40s",
                               arena_printf(arena, "between %ss, at %s%s", level->name,
                                            quantity_text(arena, level->bandwidth, "B/s"),
                                            latency));
        for (int i = 0; i < PLACINGS; i++)
            g_string_append_printf(out, "%13s", quantity_text(arena, scores[i].bytes[depth], "B"));
    }
    g_string_append_c(out, '\n');
}

static void print_nodes(const Comparison *comparison, GString *out)
{
    int size = comparison->cluster->node_cores, nodes = nodes_used(comparison);
    g_autofree int *ranks = g_new0(int, nodes *size); /* from 1 */

    for (int rank = 0; rank < comparison->traffic->ranks; rank++)
        ranks[comparison->cores[rank]] = rank + 1;
    g_string_append(out, "\nThe rank on each core:\n");
    for (int node = 0; node < nodes; node++) {
        int used = size;

        while (used > 0 && ranks[node * size + used - 1] == 0)
            used--;
        if (used == 0)
            continue;
        g_string_append_printf(out, "  node %-3d", node);
        for (const int *rank = ranks + node * size; used-- > 0; rank++)
            g_string_append_printf(out, *rank ? " %3d" : "   -", *rank - 1);
        g_string_append_c(out, '\n');
    }
}

void comparison_text(Arena *arena, const Comparison *comparison, GString *out)
{
    const Traffic *traffic = comparison->traffic;
    const Score *score = &comparison->scores[PLACED_BY_MAP];
    int links = traffic->first[traffic->ranks] / 2;

    g_string_append_printf(out, "%s with %s, on %s\n", counted(arena, traffic->ranks, "rank"),
                           counted(arena, links, "link"), cluster_text(arena, comparison->cluster));
    print_scores(arena, comparison, out);
    g_string_append_printf(out, "\nThe slowest is rank %d, on core %d. ", score->slowest,
                           comparison->cores[score->slowest]);
    if (score->time <= comparison->bound * (1 + 1e-9))
        g_string_append(out, "No mapping is faster.\n");
    else
        g_string_append_printf(out, "A lower bound for any mapping is %s.\n",
                               quantity_text(arena, comparison->bound, "s"));
    if (traffic->ranks <= LISTED_RANKS)
        print_nodes(comparison, out);
    else
        g_string_append(out,
                        "--rankfile, --slurm and --format json give the place of each rank.\n");
}

/* ---- JSON ---- */

static json_t *score_json(const Cluster *cluster, const Score *score)
{
    json_t *bytes = json_array();

    for (int i = 0; i < cluster->depth; i++)
        json_array_append_new(bytes, json_real(score->bytes[i]));
    return json_pack("{s:f, s:f, s:i, s:o}", "time", score->time, "mean", score->mean, "slowest",
                     score->slowest, "bytes", bytes);
}

void comparison_json(const Comparison *comparison, GString *out)
{
    const Cluster *cluster = comparison->cluster;
    const Score *scores = comparison->scores;
    json_t *cores = json_array(), *levels = json_array();
    json_t *whole = score_json(cluster, &scores[PLACED_BY_MAP]);

    for (int rank = 0; rank < comparison->traffic->ranks; rank++)
        json_array_append_new(cores, json_integer(comparison->cores[rank]));
    for (const Level *level = cluster->levels; level < cluster->levels + cluster->depth; level++)
        json_array_append_new(levels, json_pack("{s:s, s:i, s:f, s:f}", "name", level->name,
                                                "count", level->count, "bandwidth",
                                                level->bandwidth, "latency", level->latency));
    json_object_update_new(whole, json_pack("{s:f, s:o, s:o, s:o, s:o}", "bound", comparison->bound,
                                            "linear", score_json(cluster, &scores[PLACED_LINEARLY]),
                                            "round_robin",
                                            score_json(cluster, &scores[PLACED_ROUND_ROBIN]),
                                            "levels", levels, "cores", cores));
    json_print(out, whole);
}
