/* doall bench: times the original and the translation. They take turns, so that a change in the
 * machine's load or clock falls on all alike. */
#include <stdio.h>
#include <string.h>

#include "driver/caller.h"
#include "driver/command_line.h"
#include "driver/executable.h"
#include "driver/load.h"
#include "driver/messages.h"
#include "driver/original.h"
#include "driver/output.h"
#include "driver/process.h"
#include "driver/progress.h"
#include "driver/scratch.h"
#include "driver/timings.h"
#include "driver/values.h"

enum { MOST_RUNS = 1000000 };

typedef struct {
    Options *options;
    CallerWish caller;
    Timings timings;
    const GString *input; /* of every run */
} Bench;

/* Returns what it printed, for the caller to free; NULL, having said why, if it failed. */
static GString *run_once(const Bench *bench, const Contender *contender, double *seconds)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_auto(GStrv) environment = environment_with_threads(contender->threads);
    g_autoptr(GString) output = g_string_new(NULL), errors = g_string_new(NULL);

    words_add(words, contender->path, NULL);
    words_add_all(words, bench->options->program_arguments);
    if (process_run(
            &(Process){words, bench->input, output, errors, environment, .seconds = seconds}))
        return g_steal_pointer(&output);

    fputs(errors->str, stderr);
    complain("the %s did not run to a normal end", strrchr(contender->path, '/') + 1);
    return NULL;
}

/* An untimed run of each fills the caches, and shows whether they print the same. */
static bool warm_up(const Bench *bench)
{
    g_autoptr(GString) expected = NULL;

    for (guint i = 0; i < bench->timings.contenders->len; i++) {
        Contender *contender = &g_array_index(bench->timings.contenders, Contender, i);
        g_autoptr(GString) output = run_once(bench, contender, NULL);

        if (!output)
            return false;
        if (i == 0)
            expected = g_steal_pointer(&output);
        else
            contender->same_output = g_string_equal(output, expected);
    }
    return true;
}

static bool measure(const Bench *bench)
{
    const GArray *contenders = bench->timings.contenders;
    g_autoptr(Progress) progress = progress_start("timing");

    for (int run = 0; run < bench->timings.runs; run++) {
        progress_update(progress, "timing run %d of %d", run + 1, bench->timings.runs);
        for (guint turn = 0; turn < contenders->len; turn++) {
            /* Each round starts with another, so that none always goes first. */
            Contender *contender =
                &g_array_index(contenders, Contender, (run + turn) % contenders->len);
            g_autoptr(GString) output = run_once(bench, contender, &contender->seconds[run]);

            if (!output)
                return false;
        }
    }
    return true;
}

static bool build_and_measure(Bench *bench, const GArray *thread_counts)
{
    Arena *arena = bench->options->arena;
    g_auto(ScratchFolder) folder = scratch_folder_new();

    if (!folder.path || !caller_provide(bench->options, bench->caller, folder.path))
        return false;

    const char *original = arena_printf(arena, "%s/original", folder.path);
    const char *translation = arena_printf(arena, "%s/translation", folder.path);
    bench->timings.contenders = arena_array(arena, sizeof(Contender));
    for (guint i = 0; i <= thread_counts->len; i++) {
        Contender contender = {
            .path = i == 0 ? original : translation,
            .threads =
                i == 0 ? (int)g_get_num_processors() : g_array_index(thread_counts, int, i - 1),
            .seconds = NEW_ARRAY(arena, double, bench->timings.runs),
        };
        g_array_append_val(bench->timings.contenders, contender);
    }
    return executable_build(bench->options, translation) &&
           original_build(bench->options, bench->timings.reference, folder.path, NULL, original) &&
           warm_up(bench) && measure(bench);
}

/* The powers of two, and then all the processors. */
static void add_usual_counts(const Options *options, GArray *counts)
{
    int most = options->plan.threads ? (int)g_get_num_processors() : 1;

    for (int count = 1; count < most; count *= 2)
        g_array_append_val(counts, count);
    g_array_append_val(counts, most);
}

/* What is wrong with the settings, or NULL. */
static const char *fault_in(const Timings *timings)
{
    if (timings->runs < 2 || timings->runs > MOST_RUNS)
        return "--runs takes 2 to 1000000";
    if (!(timings->confidence > 0 && timings->confidence < 1))
        return "--confidence takes a fraction, such as 0.99";
    if (!(timings->trim >= 0 && timings->trim < 0.5))
        return "--trim takes a fraction below a half, such as 0.1";
    if (timings->runs - 2 * (int)(timings->trim * timings->runs) < 2)
        return "--trim leaves fewer than two runs";
    return NULL;
}

static Status bench_programs(Arena *arena, char **arguments)
{
    Bench bench = {.caller.timed = true, .timings = {.runs = 10, .confidence = 0.95}};
    g_autofree char *threads = NULL, *reference = NULL, *input = NULL, *format = NULL;
    const GOptionEntry own[] = {
        {"runs", 0, 0, G_OPTION_ARG_INT, &bench.timings.runs, "Timed runs of each (10)", "N"},
        {"confidence", 0, 0, G_OPTION_ARG_DOUBLE, &bench.timings.confidence,
         "The level of the intervals (0.95)", "LEVEL"},
        {"trim", 0, 0, G_OPTION_ARG_DOUBLE, &bench.timings.trim,
         "Drop this fraction of the runs from each end (0)", "FRACTION"},
        {"threads", 0, 0, G_OPTION_ARG_STRING, &threads,
         "Thread counts to try (1, 2, 4, ... and all processors)", "N,N,..."},
        {"reference", 0, 0, G_OPTION_ARG_FILENAME, &reference,
         "Builds the original (gfortran -O3 -march=native)", "COMMAND"},
        {"input", 0, 0, G_OPTION_ARG_FILENAME, &input, "The standard input of each run", "FILE"},
        caller_size_option(&bench.caller),
        format_option(&format, "text|json"),
        G_OPTION_ENTRY_NULL,
    };
    const Options *options = bench.options = options_parse(arena, &bench_command, own, arguments);
    OutputFormat form = FORMAT_TEXT;

    if (!options || !format_parse(&bench_command, format, "text|json", &form))
        return STATUS_USAGE;

    GArray *thread_counts = threads_parse(arena, &bench_command, threads);
    if (options->operands->len == 0)
        return usage_error(&bench_command, "no input file");
    if (!thread_counts || !ledger_add_input(options->ledger, input))
        return STATUS_USAGE;
    if (thread_counts->len == 0)
        add_usual_counts(options, thread_counts);
    if (fault_in(&bench.timings))
        return usage_error(&bench_command, "%s", fault_in(&bench.timings));

    bench.timings.reference = reference ? reference : "gfortran -O3 -march=native";
    bench.input = input ? load_bytes(arena, input) : arena_string(arena);
    if (!bench.input || !build_and_measure(&bench, thread_counts))
        return STATUS_FAULT;

    GString *report = arena_string(arena);
    (form == FORMAT_JSON ? timings_json : timings_text)(&bench.timings, report);
    return write_output(options->output, report) ? STATUS_DONE : STATUS_FAULT;
}

const Command bench_command = {
    .name = "bench",
    .usage = "FILE... [-- ARGUMENT...]",
    .summary = "Time a program under gfortran and under doall, with confidence intervals",
    .example = "bench samples/smooth.f --runs 20 --trim 0.1",
    .run = bench_programs,
};
