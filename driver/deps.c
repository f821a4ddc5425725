/* doall deps: the dependences, and the verdict on each loop. */
#include "backend/mpi/report.h"
#include "driver/choice.h"
#include "driver/command_line.h"
#include "driver/graphviz.h"
#include "driver/load.h"
#include "driver/messages.h"
#include "driver/output.h"
#include "driver/progress.h"
#include "driver/translation.h"
#include "driver/values.h"

#include <unistd.h>

static const char formats[] = "text|json|dot|svg";

static bool parse_kinds(const char *list, unsigned *kinds)
{
    g_auto(GStrv) names = g_strsplit(list ? list : "", ",", -1);

    for (char **name = names; *name; name++) {
        DepKind kind = DEP_TRUE;

        while (kind <= DEP_INPUT && g_ascii_strcasecmp(*name, dep_kind_name(kind)) != 0)
            kind++;
        if (kind > DEP_INPUT) {
            usage_error(&deps_command,
                        "there is no kind '%s'; the choice is true, anti, output and input", *name);
            return false;
        }
        *kinds |= 1U << kind;
    }
    return true;
}

/* A filter that names what is not there is a mistake, and no reason for an empty report. */
static bool check_selection(Arena *arena, const Plan *plan, Selection selection)
{
    GArray *lines = arena_array(arena, sizeof(int));

    if (!units_exist(plan->facts->program, selection.units))
        return false;
    for (guint i = 0; selection.line != 0 && i < plan->units->len; i++) {
        const UnitPlan *unit = plan->units->pdata[i];

        for (guint j = 0; selects_unit(&selection, unit->unit) && j < unit->remarks->len; j++) {
            int line = span_line(((const Remark *)unit->remarks->pdata[j])->loop->span);

            if (line == selection.line)
                return true;
            g_array_append_val(lines, line);
        }
    }
    return selection.line == 0 || complain_of_line(selection.line, lines);
}

static bool add_messages(const Options *options, const Program *program, const Selection *selection,
                         const GArray *json, Terminal terminal)
{
    const GPtrArray *notes = distribute_loaded(options, program);

    if (notes && json)
        report_messages_json(notes, selection, json);
    else if (notes)
        report_messages_text(notes, selection, terminal);
    return notes != NULL;
}

static bool write_graphs(const Options *options, const Plan *plan, const Selection *selection,
                         OutputFormat format, Nodes nodes)
{
    Progress *progress = progress_start("explaining the loops");
    Sheet sheet = report_graphs(options->arena, plan, selection, nodes, format == FORMAT_SVG);

    progress_end(progress);
    return write_sheet(options, sheet, format);
}

static bool write_report(const Options *options, const Plan *plan, const Selection *selection,
                         OutputFormat format)
{
    Arena *arena = options->arena;
    Terminal terminal = {arena_string(arena), !options->output && stream_has_colour(STDOUT_FILENO)};
    Progress *progress = progress_start("explaining the loops");
    const GArray *json = format == FORMAT_JSON ? units_json(arena, plan, selection) : NULL;

    if (!json)
        report_text(arena, plan, selection, terminal);
    progress_end(progress);

    bool complete = !options->dialect.hpf ||
                    add_messages(options, plan->facts->program, selection, json, terminal);

    if (json)
        report_json(terminal.out, json);
    return complete && write_output(options->output, terminal.out);
}

static Status report(const Options *options, const Selection *selection, OutputFormat format,
                     Nodes nodes)
{
    const Program *program = load_program(options, options->operands);
    const Plan *plan = program ? plan_loaded(options, program) : NULL;

    if (!plan || !check_selection(options->arena, plan, *selection))
        return STATUS_FAULT;

    bool written = format == FORMAT_DOT || format == FORMAT_SVG
                       ? write_graphs(options, plan, selection, format, nodes)
                       : write_report(options, plan, selection, format);

    return written ? STATUS_DONE : STATUS_FAULT;
}

static Status deps(Arena *arena, char **arguments)
{
    g_autofree char *format = NULL, *units = NULL, *kinds = NULL, *by = NULL;
    gboolean serial = false;
    Selection selection = {0};
    const GOptionEntry own[] = {
        format_option(&format, formats),
        {"unit", 0, 0, G_OPTION_ARG_STRING, &units, "Only these routines", "NAME,..."},
        loop_option(&selection.line),
        {"serial", 0, 0, G_OPTION_ARG_NONE, &serial, "Only the loops that stay serial", NULL},
        {"kind", 0, 0, G_OPTION_ARG_STRING, &kinds, "Only these dependences",
         "true,anti,output,input"},
        nodes_option(&by),
        G_OPTION_ENTRY_NULL,
    };
    const Options *options = options_parse_files(arena, &deps_command, own, arguments);
    OutputFormat form = FORMAT_TEXT;
    Nodes nodes = BY_STATEMENT;

    if (!options || !format_parse(&deps_command, format, formats, &form) ||
        !parse_kinds(kinds, &selection.kinds) || !nodes_parse(&deps_command, by, &nodes))
        return STATUS_USAGE;

    selection.units = unit_names(arena, units);
    selection.serial = serial;
    return report(options, &selection, form, nodes);
}

const Command deps_command = {
    .name = "deps",
    .usage = "FILE... [--format text|json|dot|svg]",
    .summary = "Show the dependences, and what becomes of each loop and why",
    .example = "deps samples/shifts.loop",
    .run = deps,
};
