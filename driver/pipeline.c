/* doall pipeline: loops on a reconfigurable pipeline, and their computation graphs. */
#include <string.h>

#include "backend/machines/pipeline/report.h"
#include "backend/machines/words.h"
#include "driver/choice.h"
#include "driver/command_line.h"
#include "driver/document.h"
#include "driver/graphviz.h"
#include "driver/load.h"
#include "driver/messages.h"
#include "driver/model.h"
#include "driver/output.h"
#include "driver/progress.h"
#include "driver/values.h"
#include "frontend/build.h"
#include "frontend/walk.h"

static const char formats[] = "text|json|dot|svg|markdown|html";
static const char showings[] = "plan|statement|unrolled|folded";

enum { MOST_PARTS = 1000000, LONGEST_LATENCY = 1000, LONGEST_RESET = 1000000000, MOST_TRIPS = 64 };

typedef enum { SHOW_PLAN, SHOW_STATEMENT, SHOW_UNROLLED, SHOW_FOLDED } Showing;

typedef struct {
    ModelRequest model;
    Hardware hardware;
    Showing showing;
    int trips; /* to unroll */
    OutputFormat format;
} Request;

/* ---- Usage ---- */

static bool read_latencies(const char *given, int *latencies)
{
    g_auto(GStrv) items = g_strsplit(given ? given : "", ",", -1);

    for (char **item = items; *item; item++) {
        g_auto(GStrv) parts = g_strsplit(g_strstrip(*item), "=", 2);
        Latency which = 0;
        gint64 cycles = 0;

        while (which < LATENCIES && g_strcmp0(parts[0], latency_name(which)) != 0)
            which++;
        if (which == LATENCIES || !parts[1] ||
            !g_ascii_string_to_signed(parts[1], 10, which != LATENCY_SWITCH,
                                      which == LATENCY_SWITCH ? LONGEST_RESET : LONGEST_LATENCY,
                                      &cycles, NULL)) {
            usage_error(&pipeline_command,
                        "--latency takes a list like add=2,mul=3, not '%s'. The names are read, "
                        "write, add, mul, div, logic and function, with 1 to %d cycles, and switch",
                        *item, LONGEST_LATENCY);
            return false;
        }
        latencies[which] = (int)cycles;
    }
    return true;
}

static bool settle_count(const char *option, int *count, int most, int usual)
{
    return number_settle(&pipeline_command, option, count, (NumberRule){1, most, usual});
}

static bool read_showing(const char *given, Request *request)
{
    int place = SHOW_UNROLLED;

    if ((given || request->trips == NOT_GIVEN) &&
        !word_parse(&pipeline_command, "--graph", given, showings, &place))
        return false;
    request->showing = place;
    if (request->showing == SHOW_PLAN || !request->model.simulate)
        return true;
    usage_error(&pipeline_command, "--simulate runs the plan, not a graph by itself");
    return false;
}

/* ---- Graphs by themselves ---- */

typedef struct {
    Arena *arena;
    GArray *views;
} Gallery;

static bool view_statement(Stmt *stmt, void *data)
{
    const Gallery *gallery = data;
    Arena *arena = gallery->arena;

    if (stmt->kind == STMT_ASSIGN)
        g_array_append_val(
            gallery->views,
            ((View){arena_printf(arena, "Line %d: %s", span_line(stmt->span),
                                 g_strchomp((char *)block_text(arena, block_of(arena, stmt)))),
                    computation_of_statement(arena, stmt), NULL}));
    return true;
}

static bool has_loop(const Program *program)
{
    for (guint i = 0; i < program->units->len; i++)
        if (block_has(((const Unit *)program->units->pdata[i])->body, STMT_DO))
            return true;
    return false;
}

/* Those of the loop on the line, or else all. NULL, having said why, if there are none. */
static GArray *statement_views(const Options *options, const Program *program, int line)
{
    Gallery gallery = {options->arena, arena_array(options->arena, sizeof(View))};
    const Region *region = line != 0 ? chosen_region(options, program, line) : NULL;

    if (region)
        block_walk(region->body, view_statement, &gallery);
    for (guint i = 0; line == 0 && i < program->units->len; i++)
        block_walk(((const Unit *)program->units->pdata[i])->body, view_statement, &gallery);
    if (gallery.views->len == 0 && (region || line == 0))
        complain("there is no assignment");
    return gallery.views->len > 0 ? gallery.views : NULL;
}

static GArray *loop_views(Arena *arena, const GPtrArray *pipelines, const Request *request)
{
    GArray *views = arena_array(arena, sizeof(View));
    bool folded = request->showing == SHOW_FOLDED;

    for (guint i = 0; i < pipelines->len; i++) {
        const Pipeline *pipeline = pipelines->pdata[i];
        View view = {arena_printf(arena, "%s: %s", region_title(pipeline->region),
                                  folded ? "folded" : counted(arena, request->trips, "trip")),
                     pipeline->folded, pipeline->verdict.reason};

        if (view.graph && !folded)
            view.graph = computation_unrolled(view.graph, pipeline->loop, request->trips);
        g_array_append_val(views, view);
    }
    return views;
}

/* ---- Output ---- */

/* Of the `views` if there are any, and else of the `pipelines`. */
static bool write_report(const Options *options, const GArray *views, const GPtrArray *pipelines,
                         OutputFormat format)
{
    Arena *arena = options->arena;
    GString *out = arena_string(arena);
    Document *document = document_new(arena);

    if (format == FORMAT_DOT || format == FORMAT_SVG)
        return write_sheet(
            options, views ? views_drawn(arena, views) : pipelines_drawn(arena, pipelines), format);
    if (format == FORMAT_JSON && views)
        views_json(views, out);
    else if (format == FORMAT_JSON)
        pipelines_json(pipelines, out);
    else if (views)
        views_describe(views, document);
    else
        for (guint i = 0; i < pipelines->len; i++)
            pipeline_describe(pipelines->pdata[i], document);
    return format == FORMAT_JSON ? write_output(options->output, out)
                                 : write_document(options, document, format);
}

static GPtrArray *plan_all(Arena *arena, const GPtrArray *regions, const Request *request)
{
    g_autoptr(Progress) progress = progress_start("planning loops");
    GPtrArray *pipelines = arena_list(arena);

    for (guint i = 0; i < regions->len; i++) {
        Pipeline *pipeline = pipeline_plan(regions->pdata[i], request->hardware);

        if (request->model.simulate && pipeline->verdict.allowed)
            pipeline->simulation = pipeline_simulate(pipeline, request->model.sample);
        g_ptr_array_add(pipelines, pipeline);
        progress_update(progress, "planning loops: %u of %u", i + 1, regions->len);
    }
    return pipelines;
}

static bool pipeline_files(const Options *options, const Request *request)
{
    const Program *program = load_program(options, options->operands);

    if (!program)
        return false;
    if (request->showing == SHOW_STATEMENT ||
        (request->showing == SHOW_PLAN && !request->model.simulate && !has_loop(program))) {
        const GArray *views = statement_views(options, program, request->model.line);

        return views && write_report(options, views, NULL, request->format);
    }

    const GPtrArray *regions = model_regions(options, program, request->model.line, true);

    if (!regions)
        return false;

    const GPtrArray *pipelines = plan_all(options->arena, regions, request);
    const GArray *views =
        request->showing == SHOW_PLAN ? NULL : loop_views(options->arena, pipelines, request);
    bool done = write_report(options, views, pipelines, request->format);

    for (guint i = 0; i < pipelines->len; i++)
        done &= simulation_passed(regions->pdata[i], ((Pipeline *)pipelines->pdata[i])->simulation);
    return done;
}

static Status pipeline(Arena *arena, char **arguments)
{
    Request request = {MODEL_REQUEST, USUAL_HARDWARE, .trips = NOT_GIVEN};
    Hardware *hardware = &request.hardware;
    g_autofree char *format = NULL, *latencies = NULL, *graph = NULL;
    const GOptionEntry own[] = {
        {"processors", 0, 0, G_OPTION_ARG_INT, &hardware->processors,
         "How many the machine has; by default enough", "K"},
        {"sectors", 0, 0, G_OPTION_ARG_INT, &hardware->sectors, "Likewise, of memory", "M"},
        {"latency", 0, 0, G_OPTION_ARG_STRING, &latencies,
         "By default read=1,write=1,add=2,mul=3,div=8,logic=1,function=12,switch=100",
         "NAME=CYCLES,..."},
        {"look-ahead", 0, 0, G_OPTION_ARG_INT, &hardware->look_ahead,
         "Have each linear recurrence reach back this many trips", "TRIPS"},
        {"graph", 0, 0, G_OPTION_ARG_STRING, &graph, "Show a computation graph by itself",
         showings},
        {"unroll", 0, 0, G_OPTION_ARG_INT, &request.trips,
         "Show the graph of this many trips; 3 by default", "TRIPS"},
        loop_option(&request.model.line),
        simulate_option(&request.model),
        size_option(&request.model),
        seed_option(&request.model),
        format_option(&format, formats),
        G_OPTION_ENTRY_NULL,
    };

    hardware->processors = hardware->sectors = hardware->look_ahead = NOT_GIVEN;

    const Options *options = options_parse_files(arena, &pipeline_command, own, arguments);

    if (!options || !format_parse(&pipeline_command, format, formats, &request.format) ||
        !read_latencies(latencies, hardware->latencies) || !read_showing(graph, &request) ||
        !settle_count("--processors", &hardware->processors, MOST_PARTS, 0) ||
        !settle_count("--sectors", &hardware->sectors, MOST_PARTS, 0) ||
        !settle_count("--look-ahead", &hardware->look_ahead, MOST_TRIPS, 0) ||
        !settle_count("--unroll", &request.trips, MOST_TRIPS, 3) ||
        !size_settle(&pipeline_command, &request.model.sample.size, 10))
        return STATUS_USAGE;
    return pipeline_files(options, &request) ? STATUS_DONE : STATUS_FAULT;
}

const Command pipeline_command = {
    .name = "pipeline",
    .usage = "FILE... [--processors K] [--sectors M] [--latency NAME=CYCLES,...] [--simulate]",
    .summary = "Map loops to a reconfigurable pipeline: switch, buffers and interval",
    .example = "pipeline samples/horner.loop --simulate",
    .run = pipeline,
};
