/* Reads the description of a cluster, from a SPEC and from hwloc. */
#include "backend/machines/mapping/cluster.h"

#include <hwloc.h>
#include <math.h>
#include <string.h>

/* hwloc knows no speeds. Unless SPEC gives them, this holds between the nearest cores, and half as
 * much at each level further up. */
static const double nearest_bandwidth = 30e9;

typedef struct {
    Arena *arena;
    Cluster *cluster;
    const char *fault;
} Parser;

static bool add_level(Parser *parser, int64_t count, const char *name)
{
    Cluster *cluster = parser->cluster;

    if (cluster->depth == MOST_LEVELS || count > MOST_RANKS / cluster->cores) {
        parser->fault = arena_printf(parser->arena, "a machine has at most %d levels and %d cores",
                                     MOST_LEVELS, MOST_RANKS);
        return false;
    }
    cluster->levels[cluster->depth++] = (Level){.count = (int)count, .name = name};
    cluster->cores *= (int)count;
    return true;
}

/* ---- hwloc ---- */

/* Whether every object at `depth` holds the same number of cores, and all of them together. */
static bool divides_evenly(hwloc_topology_t topology, int depth, int core_depth)
{
    unsigned cores = hwloc_get_nbobjs_by_depth(topology, core_depth);
    unsigned count = hwloc_get_nbobjs_by_depth(topology, depth);

    for (unsigned i = 0; i < count; i++) {
        hwloc_const_cpuset_t set = hwloc_get_obj_by_depth(topology, depth, i)->cpuset;

        if (count * hwloc_get_nbobjs_inside_cpuset_by_depth(topology, set, core_depth) != cores)
            return false;
    }
    return true;
}

/* A level for each depth at which the tree branches evenly, down to the cores. */
static bool add_branches(Parser *parser, hwloc_topology_t topology)
{
    int core_depth = hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
    unsigned cores = hwloc_get_nbobjs_by_depth(topology, core_depth), above = 1;

    for (int depth = 1; depth < core_depth; depth++) {
        unsigned count = hwloc_get_nbobjs_by_depth(topology, depth);
        const char *type = hwloc_obj_type_string(hwloc_get_depth_type(topology, depth));

        if (count == above || count == cores || !divides_evenly(topology, depth, core_depth))
            continue;
        if (!add_level(parser, count / above,
                       arena_own(parser->arena, g_ascii_strdown(type, -1), g_free)))
            return false;
        above = count;
    }
    parser->cluster->node_cores = (int)cores;
    return add_level(parser, cores / above, "core");
}

/* `path` is of the XML that lstopo writes, or NULL for this host. */
static bool add_node(Parser *parser, const char *path)
{
    hwloc_topology_t topology;
    bool made = hwloc_topology_init(&topology) == 0;
    bool loaded = made && (!path || hwloc_topology_set_xml(topology, path) == 0) &&
                  hwloc_topology_load(topology) == 0;
    bool added = loaded && add_branches(parser, topology);

    if (path)
        parser->cluster->topology = arena_printf(parser->arena, "%s", path);
    if (!loaded)
        parser->fault = arena_printf(parser->arena, "hwloc cannot read a topology from %s",
                                     path ? path : "this host");
    if (made)
        hwloc_topology_destroy(topology);
    return added;
}

/* ---- SPEC ---- */

/* Sets the bandwidths or the latencies of the levels from `first` on. `text` has one number for
 * all, or one for each with slashes between. */
static bool set_speeds(Parser *parser, int first, const char *text, bool latency)
{
    Cluster *cluster = parser->cluster;
    g_auto(GStrv) numbers = g_strsplit(text, "/", -1);
    int given = (int)g_strv_length(numbers), levels = cluster->depth - first;
    bool right = given == 1 || given == levels;

    for (int i = 0; right && i < levels; i++) {
        const char *number = numbers[given == 1 ? 0 : i];
        char *end;
        double value = g_ascii_strtod(number, &end);

        right = end > number && !*end && value >= (latency ? 0 : 1e-9) && value <= 1e30;
        *(latency ? &cluster->levels[first + i].latency : &cluster->levels[first + i].bandwidth) =
            value;
    }
    if (!right)
        parser->fault = arena_printf(
            parser->arena, "'%s' is not %s%s", text,
            latency ? "a latency in seconds, such as 2e-6"
                    : "a bandwidth in bytes per second, such as 4e9",
            levels > 1 ? arena_printf(parser->arena, ", or %d of them with / between", levels)
                       : "");
    return right;
}

static bool parse_level(Parser *parser, char *text, bool last)
{
    Cluster *cluster = parser->cluster;
    g_auto(GStrv) fields = g_strsplit(g_strstrip(text), ":", -1);
    int first = cluster->depth, count = (int)g_strv_length(fields);
    bool here = count > 0 && strcmp(fields[0], "hwloc") == 0;
    bool node = here || (count > 0 && g_str_has_suffix(fields[0], ".xml"));
    gint64 elements = 0;

    if (node && !last) {
        parser->fault = "hwloc describes one node, so it comes last";
        return false;
    }
    if (count > 3 || (!node && (count < 2 || !g_ascii_string_to_signed(fields[0], 10, 1, INT64_MAX,
                                                                       &elements, NULL)))) {
        parser->fault = arena_printf(
            parser->arena, "the level '%s' is not COUNT:BANDWIDTH[:LATENCY], such as 4:8e9", text);
        return false;
    }
    if (!(node ? add_node(parser, here ? NULL : fields[0]) : add_level(parser, elements, NULL)))
        return false;
    for (int i = first; i < cluster->depth; i++)
        cluster->levels[i].bandwidth = ldexp(nearest_bandwidth, i + 1 - cluster->depth);
    return (count < 2 || set_speeds(parser, first, fields[1], false)) &&
           (count < 3 || set_speeds(parser, first, fields[2], true));
}

Cluster *cluster_parse(Arena *arena, const char *spec, const char **fault)
{
    static const char *const names[] = {"core", "node", "rack", "group"};
    Cluster *cluster = NEW(arena, Cluster);
    Parser parser = {arena, cluster, "it has no level"};
    g_auto(GStrv) levels = g_strsplit(spec, ",", -1);
    bool right = *levels;

    cluster->cores = 1;
    for (char **level = levels; right && *level; level++)
        right = parse_level(&parser, *level, !level[1]);
    if (!right) {
        *fault = parser.fault;
        return NULL;
    }

    int last = (int)g_strv_length(levels) - 1;

    for (int i = cluster->depth - 1, cores = 1; i >= 0; cores *= cluster->levels[i--].count) {
        cluster->levels[i].cores = cores;
        if (!cluster->levels[i].name)
            cluster->levels[i].name = names[MIN(last - i, 3)];
    }
    if (cluster->node_cores == 0)
        cluster->node_cores = cluster->levels[last].count;
    return cluster;
}
