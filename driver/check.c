/* doall check: runs the original and the translation, and compares them. */
#include "driver/check/check.h"

#include "driver/caller.h"
#include "driver/choice.h"
#include "driver/command_line.h"
#include "driver/executable.h"
#include "driver/load.h"
#include "driver/messages.h"
#include "driver/output.h"
#include "driver/scratch.h"
#include "driver/values.h"

#include <unistd.h>

enum { USUAL_THREADS = 3 };

static void add_usual_counts(const Options *options, GArray *counts)
{
    int processors = (int)g_get_num_processors();

    for (int count = 1; count <= (options->plan.threads ? USUAL_THREADS : 1); count++)
        g_array_append_val(counts, count);
    if (options->plan.threads && processors > USUAL_THREADS)
        g_array_append_val(counts, processors);
}

static bool load(Check *check)
{
    Options *options = check->options;
    GPtrArray *sources = arena_list(options->arena);
    const char *fragment = NULL;

    for (guint i = 0; i < options->link_line->len; i++) {
        char *word = options->link_line->pdata[i];
        bool fortran = is_source_operand(options, word);

        g_ptr_array_add(fortran ? sources : check->linked, word);
        fragment = fortran && is_fragment_path(word) ? word : fragment;
    }
    if (sources->len == 0)
        return complain("none of the files is Fortran source");
    if (fragment && sources->len > 1)
        return complain("a fragment is checked by itself, with no other source");
    check->program = load_program(options, sources);
    return check->program &&
           (!fragment || fragment_write(options, check->program, fragment, check->folder));
}

static bool run_check(Check *check, const char *const *names)
{
    Arena *arena = check->options->arena;
    g_auto(ScratchFolder) folder = scratch_folder_new();

    check->folder = folder.path;
    if (!folder.path || !load(check) || !units_exist(check->program, names))
        return false;
    check->original = arena_printf(arena, "%s/original", folder.path);
    check->translation = arena_printf(arena, "%s/translation", folder.path);
    return has_main_program(check->program) && !names ? check_program(check)
                                                      : check_routines(check, names);
}

static Status check(Arena *arena, char **arguments)
{
    g_autofree char *threads = NULL, *reference = NULL, *input = NULL, *units = NULL,
                    *ignore = NULL;
    double tolerance = -1;
    const GOptionEntry own[] = {
        {"unit", 0, 0, G_OPTION_ARG_STRING, &units, "Make up calls of these routines", "NAME,..."},
        {"tolerance", 0, 0, G_OPTION_ARG_DOUBLE, &tolerance,
         "The relative difference to allow; 0 for none", "FRACTION"},
        {"ignore", 0, 0, G_OPTION_ARG_STRING, &ignore, "Pass over lines of output that match",
         "REGEX"},
        {"threads", 0, 0, G_OPTION_ARG_STRING, &threads,
         "Thread counts to try (1, 2, 3 and all processors)", "N,N,..."},
        {"reference", 0, 0, G_OPTION_ARG_FILENAME, &reference,
         "Builds the original (gfortran -O0 -ffp-contract=off)", "COMMAND"},
        {"input", 0, 0, G_OPTION_ARG_FILENAME, &input, "The standard input of each run", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    Options *options = options_parse(arena, &check_command, own, arguments);
    GArray *counts = options ? threads_parse(arena, &check_command, threads) : NULL;

    if (!counts || !ledger_add_input(options->ledger, input))
        return STATUS_USAGE;

    g_autoptr(GError) error = NULL;
    g_autoptr(GRegex) ignored = ignore ? g_regex_new(ignore, G_REGEX_RAW, 0, &error) : NULL;

    if (options->operands->len == 0)
        return usage_error(&check_command, "no input file");
    if (options->goal != GOAL_LINK)
        return usage_error(&check_command, "check keeps no object; -c is for `doall fc`");
    if (error)
        return usage_error(&check_command, "--ignore: %s", error->message);
    if (tolerance != -1 && !(tolerance >= 0 && tolerance < 1))
        return usage_error(&check_command, "--tolerance takes a fraction, such as 1e-6");
    if (counts->len == 0)
        add_usual_counts(options, counts);

    Check job = {
        .options = options,
        .reference = reference ? reference : "gfortran -O0 -ffp-contract=off",
        .linked = arena_list(arena),
        .threads = counts,
        .tolerance = {tolerance == 0 || (tolerance < 0 && options->plan.strict_fp),
                      MAX(tolerance, 0), ignored},
        .input = input ? load_bytes(arena, input) : arena_string(arena),
        .report = {arena_string(arena), !options->output && stream_has_colour(STDOUT_FILENO)},
    };
    bool agrees = job.input && run_check(&job, unit_names(arena, units));

    if (job.report.out->len > 0 && !write_output(options->output, job.report.out))
        return STATUS_FAULT;
    return agrees ? STATUS_DONE : STATUS_FAULT;
}

const Command check_command = {
    .name = "check",
    .usage = "FILE... [-- ARGUMENT...]",
    .summary =
        "Run the original and the translation, compare them, and find the cause of a difference",
    .example = "check samples/solve.f90 --strict-fp",
    .run = check,
};
