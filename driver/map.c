/* doall map: the ranks of an MPI program on the cores of a hierarchical cluster. */
#include <stdio.h>
#include <string.h>

#include "backend/machines/mapping/launcher.h"
#include "backend/machines/mapping/sweep.h"
#include "driver/command_line.h"
#include "driver/load.h"
#include "driver/messages.h"
#include "driver/output.h"
#include "driver/progress.h"
#include "driver/values.h"
#include "support/text.h"

#define FORMATS "text|json|svg"

/* The command's own options, as given. */
typedef struct {
    char *machine, *format, *partitioner, *pattern, *sweep;
    char *rankfile, *slurm, *hosts, *hostfile;
    int ranks, node_cores;
    double effort;
} Given;

static void given_clear(Given *given)
{
    char *strings[] = {given->machine, given->format, given->partitioner,
                       given->pattern, given->sweep,  given->rankfile,
                       given->slurm,   given->hosts,  given->hostfile};

    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        g_free(strings[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Given, given_clear)

typedef struct {
    Arena *arena;
    const Given *given;
    const Options *options;
    OutputFormat format;
    MapMethod method;
    Cluster *cluster;
    GArray *counts; /* of int: the numbers of ranks, rising; empty for all of the graph's */
} Request;

/* ---- Usage ---- */

static Status read_machine(Request *request)
{
    const Given *given = request->given;
    const char *fault = NULL;

    if (!given->machine)
        return usage_error(&map_command,
                           "--machine is needed: 2:4e9,4:8e9,8:25e9 is 2 racks of 4 "
                           "nodes of 8 cores, with the bytes per second between them");
    if (!(request->cluster = cluster_parse(request->arena, given->machine, &fault)))
        return usage_error(&map_command, "--machine %s: %s", given->machine, fault);
    if (given->node_cores == 0)
        return STATUS_DONE;

    Cluster *cluster = request->cluster;
    bool fits = given->node_cores == cluster->cores;

    for (int i = 0; i < cluster->depth; i++)
        fits = fits || given->node_cores == cluster->levels[i].cores;
    cluster->node_cores = given->node_cores;
    return fits ? STATUS_DONE
                : usage_error(&map_command, "no level of the machine has elements of %d cores",
                              given->node_cores);
}

static Status read_counts(Request *request)
{
    const Given *given = request->given;
    g_auto(GStrv) words = g_strsplit(given->sweep ? given->sweep : "", ",", -1);
    gint64 count = 0;

    request->counts = arena_array(request->arena, sizeof(int));
    if (given->sweep && (given->ranks || given->rankfile || given->slurm))
        return usage_error(&map_command,
                           "--sweep goes with none of --ranks, --rankfile and --slurm");
    for (char **word = words; *word; word++) {
        if (!g_ascii_string_to_signed(*word, 10, count + 1, MOST_RANKS, &count, NULL))
            return usage_error(&map_command, "--sweep takes rising numbers of ranks: 64,256,1024");
        g_array_append_val(request->counts, (int){(int)count});
    }
    if (given->ranks < 0 || (given->sweep && !*words))
        return usage_error(&map_command, "the number of ranks must be positive");
    if (given->ranks > 0)
        g_array_append_val(request->counts, given->ranks);
    else if (given->pattern && !given->sweep)
        g_array_append_val(request->counts, request->cluster->cores);
    return STATUS_DONE;
}

static Status read_request(Request *request)
{
    const Given *given = request->given;
    Partitioner *partitioner = &request->method.partitioner;
    bool has_file = request->options->operands->len > 0;

    if (!format_parse(&map_command, given->format, FORMATS, &request->format))
        return STATUS_USAGE;
    if (has_file == (given->pattern != NULL))
        return usage_error(&map_command, "give either a graph file or --pattern");
    if (given->pattern && !traffic_pattern(request->arena, given->pattern, 1))
        return usage_error(&map_command, "the patterns are ring, grid2, grid3 and irregular");
    if (!(given->effort >= 0 && given->effort <= 1000))
        return usage_error(&map_command, "--effort lies from 0 to 1000");
    request->method = (MapMethod){0, given->effort};
    while (strcmp(given->partitioner ? given->partitioner : "all",
                  partitioner_name(*partitioner)) != 0)
        if (++*partitioner > PARTITIONERS)
            return usage_error(&map_command,
                               "the partitioners are bisection, kway, layers and all");
    if (given->hosts && given->hostfile)
        return usage_error(&map_command, "give either --hosts or --hostfile");

    Status status = read_machine(request);

    return status == STATUS_DONE ? read_counts(request) : status;
}

/* ---- Input ---- */

static const Traffic *load_traffic(const Request *request)
{
    Arena *arena = request->arena;
    const GPtrArray *paths = request->options->operands;
    GPtrArray *files = arena_list(arena);
    Diagnostics *diagnostics = diagnostics_new(arena);

    for (guint i = 0; i < paths->len; i++) {
        const GString *text = load_bytes(arena, paths->pdata[i]);

        if (!text)
            return NULL;
        g_ptr_array_add(files, source_file_new(arena, paths->pdata[i], text->str, text->len));
    }

    const Traffic *traffic = traffic_read(arena, files, diagnostics);

    print_diagnostics(diagnostics);
    return traffic;
}

/* The graph for that many ranks: of the pattern, if `whole` is NULL. */
static const Traffic *traffic_for(const Request *request, const Traffic *whole, int ranks)
{
    const Cluster *cluster = request->cluster;

    if (ranks > cluster->cores)
        complain("there are more ranks than cores: %d ranks, but the machine has %d core%s (%s)",
                 ranks, cluster->cores, cluster->cores == 1 ? "" : "s",
                 cluster_text(request->arena, cluster));
    else if (!whole)
        return traffic_pattern(request->arena, request->given->pattern, ranks);
    else if (ranks > whole->ranks)
        complain("the graph has %d ranks, not %d", whole->ranks, ranks);
    else
        return ranks == whole->ranks ? whole : traffic_prefix(request->arena, whole, ranks);
    return NULL;
}

/* Adds the first word of each item unless it is there, for a host file may name a node once for
 * each of its cores. */
static void add_hosts(Arena *arena, const char *text, const char *separators, GPtrArray *hosts)
{
    g_auto(GStrv) items = g_strsplit_set(text, separators, -1);
    GHashTable *seen = arena_text_map(arena);

    for (char **item = items; *item; item++) {
        const char *start = g_strchug(*item);
        char *name = arena_strndup(arena, start, strcspn(start, " \t#"));

        if (*name && g_hash_table_add(seen, name))
            g_ptr_array_add(hosts, name);
    }
}

/* The names of the nodes, in order. NULL, having said why, on failure. */
static const GPtrArray *load_hosts(const Request *request, int nodes)
{
    Arena *arena = request->arena;
    const Given *given = request->given;
    GPtrArray *hosts = arena_list(arena);

    if (given->hostfile) {
        const GString *file = load_bytes(arena, given->hostfile);

        if (!file)
            return NULL;
        add_hosts(arena, file->str + text_start(file->str), "\r\n", hosts);
    } else if (given->hosts) {
        add_hosts(arena, given->hosts, ", \r\n", hosts);
    } else if (request->cluster->node_cores == request->cluster->cores) {
        g_ptr_array_add(hosts, "localhost");
    } else {
        fputs("doall: warning: without --hosts or --hostfile the nodes are called node0, node1 "
              "and so on\n",
              stderr);
        for (int node = 0; node < nodes; node++)
            g_ptr_array_add(hosts, arena_printf(arena, "node%d", node));
    }
    if ((int)hosts->len >= nodes)
        return hosts;
    complain("the mapping uses %d nodes, but the hosts name only %u", nodes, hosts->len);
    return NULL;
}

/* ---- Output ---- */

/* `report` may be NULL. */
static bool write_mapping(const Request *request, const Comparison *comparison,
                          const GString *report)
{
    const Given *given = request->given;

    if (!given->rankfile && !given->slurm)
        return write_output(request->options->output, report);

    const GPtrArray *hosts = load_hosts(request, nodes_used(comparison));
    GString *rankfile = arena_string(request->arena), *slurm = arena_string(request->arena);

    if (!hosts)
        return false;
    write_rankfile(comparison, hosts, rankfile);
    write_slurm_hosts(comparison, hosts, slurm);

    const Output outputs[] = {{given->rankfile, given->rankfile ? rankfile : NULL},
                              {given->slurm, given->slurm ? slurm : NULL},
                              {request->options->output, report}};

    return write_outputs(outputs, G_N_ELEMENTS(outputs));
}

static bool map_once(const Request *request, const Traffic *whole, GString *out)
{
    Arena *arena = request->arena;
    const Given *given = request->given;
    int ranks = request->counts->len > 0 ? g_array_index(request->counts, int, 0) : whole->ranks;
    const Traffic *traffic = traffic_for(request, whole, ranks);

    if (!traffic)
        return false;

    Progress *progress = progress_start("mapping");
    const int *cores = map_hierarchically(arena, request->cluster, traffic, request->method);

    progress_end(progress);

    const Comparison *comparison = comparison_new(arena, request->cluster, traffic, cores);
    bool piped = g_strcmp0(given->rankfile, "-") == 0 || g_strcmp0(given->slurm, "-") == 0;

    if (piped && !request->options->output)
        return write_mapping(request, comparison, NULL);
    if (request->format == FORMAT_JSON)
        comparison_json(comparison, out);
    else if (request->format == FORMAT_SVG)
        comparison_svg(arena, comparison, out);
    else
        comparison_text(arena, comparison, out);
    return write_mapping(request, comparison, out);
}

static bool map_each(const Request *request, const Traffic *whole, GString *out)
{
    GArray *rows = arena_array(request->arena, sizeof(SweepRow));

    /* The largest first: if any is refused, that one is. */
    for (guint i = request->counts->len; i-- > 0;) {
        const Traffic *traffic =
            traffic_for(request, whole, g_array_index(request->counts, int, i));

        if (!traffic)
            return false;

        G_GNUC_UNUSED g_autoptr(Progress) progress =
            progress_start(arena_printf(request->arena, "mapping %d ranks", traffic->ranks));
        SweepRow row = sweep_row(request->cluster, traffic, request->method.effort);

        g_array_prepend_val(rows, row);
    }
    if (request->format == FORMAT_JSON)
        sweep_json(rows, out);
    else if (request->format == FORMAT_SVG)
        sweep_svg(request->arena, rows, out);
    else
        sweep_text(request->arena, rows, out);
    return write_output(request->options->output, out);
}

static bool outputs_spare_inputs(const Request *request)
{
    const Given *given = request->given;
    Ledger *ledger = request->options->ledger;

    return ledger_add_input(ledger, given->hostfile) &&
           ledger_add_input(ledger, request->cluster->topology) &&
           ledger_add_output(ledger, given->rankfile) && ledger_add_output(ledger, given->slurm);
}

static Status map(Arena *arena, char **arguments)
{
    g_auto(Given) given = {.effort = 1};
    const GOptionEntry own[] = {
        {"machine", 0, 0, G_OPTION_ARG_FILENAME, &given.machine,
         "COUNT:BANDWIDTH[:LATENCY] for each level from the top; the last COUNT may be hwloc or "
         "FILE.xml",
         "SPEC"},
        format_option(&given.format, FORMATS),
        {"rankfile", 0, 0, G_OPTION_ARG_FILENAME, &given.rankfile, "Write an Open MPI rankfile",
         "FILE"},
        {"slurm", 0, 0, G_OPTION_ARG_FILENAME, &given.slurm, "Write a SLURM_HOSTFILE", "FILE"},
        {"hosts", 0, 0, G_OPTION_ARG_STRING, &given.hosts, "The names of the nodes", "A,B,..."},
        {"hostfile", 0, 0, G_OPTION_ARG_FILENAME, &given.hostfile, "The same, one on a line",
         "FILE"},
        {"cores-per-node", 0, 0, G_OPTION_ARG_INT, &given.node_cores,
         "If a node is more than the last level", "N"},
        {"partitioner", 0, 0, G_OPTION_ARG_STRING, &given.partitioner, "By default all",
         "bisection|kway|layers|all"},
        {"effort", 0, 0, G_OPTION_ARG_DOUBLE, &given.effort,
         "Search X times as long; 0 only partitions", "X"},
        {"pattern", 0, 0, G_OPTION_ARG_STRING, &given.pattern, "Make up the graph",
         "ring|grid2|grid3|irregular"},
        {"ranks", 0, 0, G_OPTION_ARG_INT, &given.ranks,
         "The size of the pattern, or the first ranks of the graph", "N"},
        {"sweep", 0, 0, G_OPTION_ARG_STRING, &given.sweep,
         "Compare the partitioners at these numbers of ranks", "N,N,..."},
        G_OPTION_ENTRY_NULL,
    };
    Request request = {arena, &given,
                       .options = options_parse(arena, &map_command, own, arguments)};

    if (!request.options || read_request(&request) != STATUS_DONE ||
        !outputs_spare_inputs(&request))
        return STATUS_USAGE;

    const Traffic *whole = given.pattern ? NULL : load_traffic(&request);
    GString *out = arena_string(arena);
    bool done =
        (whole || given.pattern) && (given.sweep ? map_each : map_once)(&request, whole, out);

    return done ? STATUS_DONE : STATUS_FAULT;
}

const Command map_command = {
    .name = "map",
    .usage = "GRAPH... --machine SPEC [--rankfile FILE] [--format " FORMATS "]",
    .summary = "Map MPI ranks to the cores of a hierarchical cluster",
    .example = "map samples/halo.graph --machine 2:2e9,2:6e9,4:30e9",
    .run = map,
};
