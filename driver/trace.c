/* doall trace: a loop run on small data, step by step. */
#include "backend/course/trace/trace.h"
#include "driver/choice.h"
#include "driver/command_line.h"
#include "driver/document.h"
#include "driver/load.h"
#include "driver/messages.h"
#include "driver/settings.h"
#include "driver/values.h"
#include "frontend/build.h"

static const char formats[] = "text|markdown|html";

typedef struct {
    int line, size, seed, steps;
    char **settings;
    Order orders;
    OutputFormat format;
} Request;

static bool read_order(const char *given, Order *orders)
{
    static const Order by_place[] = {ORDER_ALL, ORDER_SEQUENTIAL, ORDER_VECTOR, ORDER_SCAN};
    int place = 0;
    bool offered =
        word_parse(&trace_command, "--order", given, "all|sequential|vector|scan", &place);

    *orders = by_place[place];
    return offered;
}

/* A fragment is run whole. Of a routine, only the loop is. */
static bool choose_statements(const Options *options, int line, Trace *trace)
{
    Unit *first = trace->program->units->len > 0 ? trace->program->units->pdata[0] : NULL;

    if (first && first->fragment && first->body.count > 0) {
        trace->unit = first;
        trace->block = first->body;
    }
    if (trace->unit && line == 0)
        return true;

    const Region *region = chosen_region(options, trace->program, line);

    if (!region)
        return false;
    if (!trace->unit)
        trace->block = block_of(options->arena, (Stmt *)region->source);
    trace->unit = region->unit;
    trace->loop = line != 0 ? region->source : NULL;
    return true;
}

static Status trace_file(const Options *options, const Request *request)
{
    Arena *arena = options->arena;
    Trace trace = {load_program(options, options->operands), .orders = request->orders,
                   .most = request->steps};

    if (!trace.program || !choose_statements(options, request->line, &trace))
        return STATUS_FAULT;

    const Settings *settings = settings_parse(arena, request->settings, trace.block);

    if (!settings)
        return STATUS_USAGE;

    int size = request->size != NOT_GIVEN       ? request->size
               : settings_longest(settings) > 0 ? settings_longest(settings)
                                                : trace_size(trace.block);
    Diagnostics *diagnostics = diagnostics_new(arena);

    trace.data = data_new(arena, trace.block, size, request->seed);
    settings_give(settings, trace.data);

    const Document *document = trace_document(arena, &trace, diagnostics);

    print_diagnostics(diagnostics);
    return document && write_document(options, document, request->format) ? STATUS_DONE
                                                                          : STATUS_FAULT;
}

static Status trace(Arena *arena, char **arguments)
{
    Request request = {.size = NOT_GIVEN, .steps = NOT_GIVEN};
    g_autofree char *format = NULL, *order = NULL;
    g_auto(GStrv) settings = NULL;
    const GOptionEntry own[] = {
        loop_option(&request.line),
        {"size", 0, 0, G_OPTION_ARG_INT, &request.size,
         "What the loops count up to; 8 for a single loop", "N"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings,
         "Give data: N=5, V=3,1,4, V=1..8, Y(0)=2, G=1,2;3,4", "NAME=VALUES"},
        {"seed", 0, 0, G_OPTION_ARG_INT, &request.seed, "Make up other data, some of it negative",
         "N"},
        {"order", 0, 0, G_OPTION_ARG_STRING, &order, "Show just one order",
         "sequential|vector|scan"},
        {"steps", 0, 0, G_OPTION_ARG_INT, &request.steps,
         "How many steps and elements to show; 100 by default", "N"},
        format_option(&format, formats),
        G_OPTION_ENTRY_NULL,
    };
    Options *options = options_parse_files(arena, &trace_command, own, arguments);

    if (!options || !format_parse(&trace_command, format, formats, &request.format) ||
        !read_order(order, &request.orders) ||
        !size_settle(&trace_command, &request.size, NOT_GIVEN) ||
        !number_settle(&trace_command, "--steps", &request.steps, (NumberRule){1, INT_MAX, 100}))
        return STATUS_USAGE;
    if (options->operands->len > 1)
        return usage_error(&trace_command, "it takes one file");
    request.settings = settings;
    options->dialect.whole_shifts = true;
    return trace_file(options, &request);
}

const Command trace_command = {
    .name = "trace",
    .usage = "FILE [--loop LINE] [--size N] [--set NAME=VALUES]...",
    .summary = "Run a loop on small data: in order, as a vector, and as a scan",
    .example = "trace samples/cascade.loop --set V=3,1,4,1,5,9,2,6",
    .run = trace,
};
