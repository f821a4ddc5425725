/* doall deps: the dependences, and the verdict on each loop. */
#include <string.h>

#include "backend/report/report.h"
#include "driver/load.h"
#include "driver/output.h"

static Status deps(Arena *arena, char **arguments)
{
    g_autofree char *format = NULL;
    const GOptionEntry own[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &format, "text, the default, or json", "FORMAT"},
        G_OPTION_ENTRY_NULL,
    };
    const Options *options = options_parse_files(arena, &deps_command, own, arguments);

    if (!options)
        return STATUS_USAGE;
    bool json = g_strcmp0(format, "json") == 0;
    if (format && !json && strcmp(format, "text") != 0)
        return usage_error(&deps_command, "there is no format '%s'", format);

    const Program *program = load_program(options, options->operands);
    if (!program)
        return STATUS_FAULT;

    const Plan *plan = plan_program(arena, program, &options->plan);
    GString *report = arena_string(arena);
    if (json)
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
