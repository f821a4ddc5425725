/* Runs the planner and the back ends, and prints what they say. */
#include "driver/translation.h"

#include "backend/mpi/distribute.h"
#include "driver/messages.h"
#include "driver/progress.h"

Plan *plan_loaded(const Options *options, const Program *program)
{
    G_GNUC_UNUSED g_autoptr(Progress) progress = progress_start("analysing the loops");

    return plan_program(options->arena, program, &options->plan);
}

CFile *translate_plan(const Options *options, const Plan *plan)
{
    Diagnostics *diagnostics = diagnostics_for(options->arena, options->quiet);
    Progress *progress = progress_start("writing the C");
    CFile *file = c_translate(options->arena, diagnostics, plan, &options->c);

    progress_end(progress);
    print_diagnostics(diagnostics);
    return file;
}

GPtrArray *distribute_loaded(const Options *options, const Program *program)
{
    Diagnostics *diagnostics = diagnostics_for(options->arena, options->quiet);
    GPtrArray *notes = distribute_program(options->arena, diagnostics, program, &options->plan,
                                          options->goal == GOAL_LINK);

    print_diagnostics(diagnostics);
    return notes;
}

CFile *translate_program(const Options *options, const Program *program)
{
    if (options->dialect.hpf && !distribute_loaded(options, program))
        return NULL;
    return translate_plan(options, plan_loaded(options, program));
}

CFile *translate_for_compiler(const Options *options, const Program *program)
{
    Options with_lines = *options;

    with_lines.c.line_directives = true;
    return translate_program(&with_lines, program);
}
