/* Checking a whole program: what it prints, and how it ends. */
#include "driver/check/check.h"

#include "driver/messages.h"
#include "driver/original.h"
#include "driver/process.h"
#include "driver/progress.h"

#include <sys/wait.h>

typedef struct {
    GString *output;
    int status;
} Run;

typedef struct {
    Run original;
    const GString *again; /* what the original printed a second time, once that matters */
    int threads;          /* on which the translation differed */
    const char *difference;
} Comparison;

static Run run(const Check *check, const char *path, int threads)
{
    Arena *arena = check->options->arena;
    G_GNUC_UNUSED g_autoptr(Progress) progress = progress_start(
        path == check->original ? "running the original" : "running the translation");
    g_auto(GStrv) environment = environment_with_threads(threads);
    Run result = {arena_string(arena), -1};
    Process process = {arena_list(arena),   check->input, result.output,
                       arena_string(arena), environment,  .status = &result.status};

    words_add(process.words, path, NULL);
    words_add_all(process.words, check->options->program_arguments);
    process_run(&process);
    return result;
}

static bool differs(const Check *check, void *data)
{
    static const char *const sides[] = {"in the original", "in the translation"};
    Comparison *comparison = data;
    Arena *arena = check->options->arena;
    Run expected = comparison->original,
        found = run(check, check->translation, comparison->threads);

    for (bool last = false; !last;) {
        last = comparison->again;
        comparison->difference = compare_output(arena, sides, expected.output, found.output,
                                                comparison->again, check->tolerance);
        if (!comparison->difference)
            break;
        if (!last)
            comparison->again = run(check, check->original, 1).output;
    }
    if (found.status != expected.status)
        comparison->difference =
            arena_printf(arena, "the original %s, and the translation %s%s%s",
                         ending_text(arena, expected.status), ending_text(arena, found.status),
                         comparison->difference ? "; " : "",
                         comparison->difference ? comparison->difference : "");
    return comparison->difference;
}

static int count_lines(const GString *text)
{
    int lines = 0;

    for (size_t i = 0; i < text->len; i++)
        lines += text->str[i] == '\n' || i + 1 == text->len;
    return lines;
}

bool check_program(Check *check)
{
    Arena *arena = check->options->arena;
    const Plan *plan = check_build(check, &check->options->plan);

    if (!plan ||
        !original_build(check->options, check->reference, check->folder, NULL, check->original))
        return false;

    Comparison comparison = {.original = run(check, check->original, 1)};

    if (!WIFEXITED(comparison.original.status))
        return complain("the original does not run to an end, so there is nothing to compare");
    for (guint i = 0; i < check->threads->len; i++) {
        comparison.threads = g_array_index(check->threads, int, i);
        if (!differs(check, &comparison))
            continue;
        print_inked(check->report, INK_BAD, "The program differs");
        g_string_append_printf(check->report.out, ", on %d thread%s\n", comparison.threads,
                               comparison.threads == 1 ? "" : "s");
        print_paragraph(check->report, 2, "first", comparison.difference);
        bisect(check, plan, differs, &comparison);
        return false;
    }

    int lines = count_lines(comparison.original.output);

    print_inked(check->report, INK_GOOD, "The program agrees");
    g_string_append_printf(check->report.out, " %s, on %s: it prints %d line%s%s and %s\n",
                           tolerance_text(arena, check->tolerance, true), threads_text(check),
                           lines, lines == 1 ? "" : "s",
                           comparison.again ? ", of which some change from run to run," : "",
                           ending_text(arena, comparison.original.status));
    return true;
}
