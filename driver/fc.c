/* doall fc: stands in for gfortran in a build. */
#include <stdio.h>
#include <string.h>

#include "driver/command_line.h"
#include "driver/compiler.h"
#include "driver/executable.h"
#include "driver/load.h"
#include "driver/output.h"
#include "driver/translation.h"
#include "driver/version.h"

/* In the current folder, as gfortran has it. */
static const char *output_for(const Options *options, const char *source)
{
    g_autofree char *name = g_path_get_basename(source);
    char *dot = strrchr(name, '.');

    if (options->output)
        return options->output;
    if (dot)
        *dot = '\0';
    return arena_printf(options->arena, "./%s.%s", name,
                        options->goal == GOAL_ASSEMBLY ? "s" : "o");
}

/* An object depends on its own source alone, since make may rebuild the others without it. */
static bool compile_source(const Options *shared, char *source)
{
    g_autoptr(Arena) arena = arena_new();
    GPtrArray *sources = arena_list(arena);
    Options options = *shared;

    options.arena = arena;
    if (options.goal == GOAL_PREPROCESS) {
        const GString *text = load_text(&options, source, true);
        return text && write_output(options.output, text);
    }
    if (!is_fortran_source(source) && options.goal != GOAL_SYNTAX)
        return compiler_compile_other(&options, source, output_for(&options, source));

    g_ptr_array_add(sources, source);
    const Program *program = load_program(&options, sources);
    if (!program || options.goal == GOAL_SYNTAX)
        return program != NULL;

    const CFile *file = translate_for_compiler(&options, program);
    return file && compiler_compile(&options, file, output_for(&options, source));
}

static bool compile_sources(const Options *options)
{
    bool compiled = true;

    for (guint i = 0; i < options->operands->len; i++)
        compiled &= compile_source(options, options->operands->pdata[i]);
    return compiled;
}

static bool reach_goal(const Options *options)
{
    switch (options->goal) {
    case GOAL_LINK:
        return options->output ? executable_build(options, options->output)
                               : ledger_add_output(options->ledger, "a.out") &&
                                     executable_build(options, "a.out");
    case GOAL_OBJECT:
    case GOAL_ASSEMBLY:
    case GOAL_SYNTAX:
    case GOAL_PREPROCESS:
        return compile_sources(options);
    case GOAL_LIBRARIES:
        return compiler_print_libraries(options);
    case GOAL_VERSION:
        return puts(DOALL_VERSION_LINE) >= 0;
    case GOAL_VERSION_NUMBER:
        return puts(DOALL_VERSION) >= 0;
    case GOAL_QUESTION:
        return compiler_ask(options);
    }
    g_assert_not_reached();
}

static Status fc(Arena *arena, char **arguments)
{
    Options *options = options_parse(arena, &fc_command, NULL, arguments);

    if (!options)
        return STATUS_USAGE;
    if (options->program_arguments)
        return usage_error(&fc_command, "the option '--' is not supported");
    if (!options->module_folder)
        options->module_folder = ".";
    if (options->verbose && options->link_line->len == 0)
        options->goal = MAX(options->goal, GOAL_VERSION);

    bool each_alone = options->goal > GOAL_LINK && options->goal <= GOAL_PREPROCESS;
    if ((each_alone && options->operands->len == 0) ||
        (options->goal == GOAL_LINK && options->link_line->len == 0))
        return usage_error(&fc_command, "no input file");
    if (each_alone && options->output && options->operands->len > 1)
        return usage_error(&fc_command, "with -c, -S or -E, -o names the output of one source");
    return reach_goal(options) ? STATUS_DONE : STATUS_FAULT;
}

const Command fc_command = {
    .name = "fc",
    .usage = "[-c] [-o OUT] FILE... | --libs",
    .summary = "Compile and link, in place of gfortran: make FC=\"doall fc\"",
    .example = "fc -O2 main.f solver.f -o solver",
    .run = fc,
};
