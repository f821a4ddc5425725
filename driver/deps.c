/* doall deps: the dependences, and the verdict on each loop. */
#include "backend/report/report.h"
#include "driver/load.h"
#include "driver/output.h"

static Status deps(Arena *arena, char **arguments)
{
    g_autofree char *format = NULL;
    const GOptionEntry own[] = {
        format_option(&format, "text|json"),
        G_OPTION_ENTRY_NULL,
    };
    const Options *options = options_parse_files(arena, &deps_command, own, arguments);
    OutputFormat form = FORMAT_TEXT;

    if (!options || !format_parse(&deps_command, format, "text|json", &form))
        return STATUS_USAGE;

    const Program *program = load_program(options, options->operands);
    if (!program)
        return STATUS_FAULT;

    const Plan *plan = plan_program(arena, program, &options->plan);
    GString *report = arena_string(arena);
    if (form == FORMAT_JSON)
        report_json(arena, plan, report);
    else
        report_text(arena, plan, report);
    return write_output(options->output, report) ? STATUS_DONE : STATUS_FAULT;
}

const Command deps_command = {
    .name = "deps",
    .usage = "FILE... [--format text|json]",
    .summary = "Show the dependences, and what becomes of each loop and why",
    .example = "deps samples/shifts.loop",
    .run = deps,
};
