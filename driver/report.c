/* doall report: the loops of a program as one page to explore. */
#include "backend/report/html.h"
#include "driver/command_line.h"
#include "driver/graphviz.h"
#include "driver/load.h"
#include "driver/output.h"
#include "driver/progress.h"
#include "driver/translation.h"

#include <unistd.h>

static Status report(Arena *arena, char **arguments)
{
    Options *options = options_parse_files(arena, &report_command, NULL, arguments);

    if (!options)
        return STATUS_USAGE;
    if (!options->output && isatty(STDOUT_FILENO))
        return usage_error(&report_command, "name the page to write, as by -o loops.html");
    options->plan.history = true;
    options->c.line_directives = true;

    const Program *program = load_program(options, options->operands);
    const Plan *plan = program ? plan_loaded(options, program) : NULL;
    const CFile *c = plan ? translate_plan(options, plan) : NULL;
    GString *page = arena_string(arena);
    Progress *progress = progress_start("drawing the graphs");
    bool made = c && report_html(arena, plan, c, graphviz_draw, page);

    progress_end(progress);
    return made && write_output(options->output, page) ? STATUS_DONE : STATUS_FAULT;
}

const Command report_command = {
    .name = "report",
    .usage = "FILE... -o OUT.html",
    .summary = "Write a page to explore: loops, graphs, iteration spaces, transforms and C",
    .example = "report samples/*.loop -o loops.html",
    .run = report,
};
