/* Checking routines that have no main program: both versions are built as libraries with the same
 * drivers, and each routine gets made-up calls of empty, tiny, odd and large sizes. */
#include "driver/check/check.h"

#include "driver/check/sandbox.h"
#include "driver/original.h"
#include "driver/output.h"
#include "driver/progress.h"
#include "driver/words.h"

#include <fenv.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

enum { LARGE = -1, MOST_DEPTH = 4 };

static const struct {
    int size, variants;
} rounds[] = {{0, 2}, {1, 2}, {2, 2}, {3, 2}, {7, 8}, {37, 24}, {LARGE, 6}};

/* By depth: enough work for threads and tiles, and little enough for an unoptimized original. */
static const int large_sizes[MOST_DEPTH + 1] = {100003, 100003, 521, 131, 41};

/* One call, and what the original made of it. */
typedef struct {
    Call *call;
    Aftermath original;
    char **nudged[3]; /* its results when it rounds up and down; made when first needed */
    int threads;      /* on which the translation differed */
    const char *difference;
    bool abandoned;
} Trial;

static Aftermath call_original(const Check *check, const Call *call, int rounding)
{
    return sandbox_call(call, (Conditions){check->original, 1, rounding, check->input});
}

/* The accesses of the original show how long an array of no declared size has to be. */
static void run_original(const Check *check, Trial *trial)
{
    do
        trial->original = call_original(check, trial->call, FE_TONEAREST);
    while (trial->original.overrun >= 0 && call_extend(trial->call, trial->original.overrun));
    trial->abandoned = trial->original.abandoned;
}

/* ---- Comparing ---- */

static const char *compare_with_original(const Check *check, Trial *trial, Aftermath found)
{
    static const char *const sides[] = {"in the original", "in the translation"};
    const Call *call = trial->call;
    Arena *arena = call->arena;
    Aftermath expected = trial->original;

    if (found.overrun >= 0)
        return arena_printf(arena, "the translation goes past the end of %s",
                            call->arguments[found.overrun].symbol->name);
    if (found.returned != expected.returned || found.status != expected.status)
        return arena_printf(arena, "the original %s, and the translation %s",
                            expected.returned ? "returns" : ending_text(arena, expected.status),
                            found.returned ? "returns" : ending_text(arena, found.status));

    const char *difference = compare_results(call, sides, expected.results, found.results,
                                             trial->nudged, check->tolerance);

    if (difference && !check->tolerance.exact && check->tolerance.relative == 0 &&
        !trial->nudged[0]) {
        trial->nudged[0] = call_original(check, call, FE_UPWARD).results;
        trial->nudged[1] = call_original(check, call, FE_DOWNWARD).results;
        return compare_with_original(check, trial, found);
    }
    return difference ? difference
                      : compare_output(arena, sides, expected.output, found.output, NULL,
                                       check->tolerance);
}

/* The translation must also give the same bits on any number of threads. */
static bool differs(const Check *check, void *data)
{
    Trial *trial = data;
    const Call *call = trial->call;
    char **first = NULL;

    trial->difference = NULL;
    for (guint i = 0; i < check->threads->len && !trial->difference && !trial->abandoned; i++) {
        trial->threads = g_array_index(check->threads, int, i);

        Aftermath found = sandbox_call(
            call, (Conditions){check->translation, trial->threads, FE_TONEAREST, check->input});
        const char *sides[] = {
            arena_printf(call->arena, "on %d", g_array_index(check->threads, int, 0)),
            arena_printf(call->arena, "on %d threads", trial->threads)};

        if ((trial->abandoned = found.abandoned))
            break;
        trial->difference = compare_with_original(check, trial, found);
        if (!trial->difference && first)
            trial->difference = compare_results(call, sides, first, found.results,
                                                (char **[]){NULL}, (Tolerance){.exact = true});
        first = first ? first : found.results;
    }
    return trial->difference;
}

/* ---- One routine ---- */

typedef enum { AGREES, DIFFERS, UNCHECKED, ABANDONED } Finding;

typedef struct {
    int made, failed, largest; /* calls that returned, those that did not, and the size of one */
    const char *failure;       /* what became of the first that did not */
    bool endless;              /* one ran out of time or of room to print, so no more are made */
} Tally;

static void print_finding(const Check *check, const char *name, Ink ink, const char *word,
                          const char *rest)
{
    g_string_append_printf(check->report.out, "%s ", name);
    print_inked(check->report, ink, word);
    g_string_append_printf(check->report.out, "%s\n", rest);
}

static Finding explain(const Check *check, const Plan **plan, Trial *trial)
{
    Arena *arena = trial->call->arena;

    print_finding(
        check, trial->call->routine->name, INK_BAD, "differs",
        arena_printf(arena, ", on %d thread%s", trial->threads, trial->threads == 1 ? "" : "s"));
    print_paragraph(check->report, 2, "with", call_text(trial->call));
    print_paragraph(check->report, 2, "first", trial->difference);

    bool found = bisect(check, *plan, differs, trial) && !trial->abandoned;

    *plan = NULL;
    return found ? DIFFERS : ABANDONED;
}

static void note_failure(Arena *arena, Tally *tally, const Trial *trial)
{
    static const char unresolved[] = "undefined symbol: ";
    Aftermath original = trial->original;
    const char *said =
        g_strstrip((original.errors->len > 0 ? original.errors : original.output)->str);
    const char *missing = strstr(said, unresolved);

    tally->endless = WIFSIGNALED(original.status) &&
                     (WTERMSIG(original.status) == SIGALRM || WTERMSIG(original.status) == SIGXFSZ);
    if (tally->failed++ > 0)
        return;
    if (missing)
        tally->failure = arena_printf(arena, "it calls %s, which is not among the files given",
                                      missing + strlen(unresolved));
    else
        tally->failure = arena_printf(arena, "with %s it %s%s%.*s", call_text(trial->call),
                                      ending_text(arena, original.status), *said ? ": " : "",
                                      (int)strcspn(said, "\n"), said);
}

/* A call that kills the original shows nothing. One that it stops at is compared, but not counted.
 */
static Finding try_call(const Check *check, const Plan **plan, const Routine *routine, int size,
                        int variant, Tally *tally)
{
    g_autoptr(Arena) arena = arena_new();
    Trial trial = {.call = call_new(arena, routine, size, variant)};

    if (!trial.call)
        return AGREES;
    run_original(check, &trial);
    if (WIFEXITED(trial.original.status) && differs(check, &trial))
        return explain(check, plan, &trial);
    if (trial.original.returned) {
        tally->made++;
        tally->largest = size;
    } else {
        note_failure(check->options->arena, tally, &trial);
    }
    return trial.abandoned ? ABANDONED : AGREES;
}

/* `*plan` is that of the translation, and NULL afterwards if that has to be built again. */
static Finding check_routine(const Check *check, const Plan **plan, const Routine *routine)
{
    Arena *arena = check->options->arena;
    Tally tally = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(rounds); i++) {
        int size =
            rounds[i].size == LARGE ? large_sizes[MIN(routine->depth, MOST_DEPTH)] : rounds[i].size;

        for (int variant = 0; variant < rounds[i].variants && !tally.endless; variant++) {
            Finding finding =
                try_call(check, plan, routine, (int)MIN(size, routine->most_size), variant, &tally);

            if (finding != AGREES)
                return finding;
        }
    }
    if (tally.largest == 0) {
        print_finding(check, routine->name, INK_NOTE, "is not checked",
                      ": the original fails on made-up data");
        print_paragraph(check->report, 2, "",
                        tally.failure ? tally.failure : "its arrays are too large");
        return UNCHECKED;
    }
    print_finding(
        check, routine->name, INK_GOOD, "agrees",
        arena_printf(arena, " in %d calls, of sizes up to %d%s", tally.made, tally.largest,
                     tally.failed ? arena_printf(arena, "; the original refuses or fails %d more",
                                                 tally.failed)
                                  : ""));
    if (tally.failed > tally.made)
        print_paragraph(check->report, 2, "", tally.failure);
    return AGREES;
}

/* ---- All of them ---- */

static GPtrArray *choose_routines(const Check *check, const char *const *names)
{
    Arena *arena = check->options->arena;
    const Facts *facts = facts_new(arena, check->program);
    GPtrArray *routines = arena_list(arena);

    for (guint i = 0; i < check->program->units->len; i++) {
        const Unit *unit = check->program->units->pdata[i];
        const char *name = unit->fragment ? span_path(unit->span) : unit->name;

        if ((unit->kind != UNIT_SUBROUTINE && unit->kind != UNIT_FUNCTION) || !unit->span.file ||
            (names && !g_strv_contains(names, unit->name)))
            continue;

        const char *refusal = routine_refusal(arena, facts, unit);
        Routine *routine = refusal ? NULL : routine_new(arena, facts, unit, (int)i);

        if (refusal) {
            print_finding(check, name, INK_NOTE, "is not checked",
                          arena_printf(arena, ": %s", refusal));
        } else {
            routine->name = name;
            g_ptr_array_add(routines, routine);
        }
    }
    return routines;
}

static bool has_modules(const Program *program)
{
    for (guint i = 0; i < program->units->len; i++)
        if (((const Unit *)program->units->pdata[i])->kind == UNIT_MODULE)
            return true;
    return false;
}

/* A first build of the original leaves the module files that the drivers need. */
static bool build_original(Check *check, const GPtrArray *routines)
{
    Options *options = check->options, alone = *options;
    Arena *arena = options->arena;
    char *source = arena_printf(arena, "%s/drivers.f90", check->folder);
    char *object = arena_printf(arena, "%s/drivers.o", check->folder);
    GPtrArray *more = arena_list(arena), *only_compile = arena_list(arena);
    GString *text = arena_string(arena);

    for (guint i = 0; i < routines->len; i++)
        routine_write_driver(text, routines->pdata[i]);
    words_add(more, "-shared", "-fPIC", NULL);
    words_add(only_compile, "-c", "-fPIC", "-ffree-form", "-ffree-line-length-none", source, NULL);
    alone.link_line = arena_list(arena);
    if (!write_output(source, text) ||
        (has_modules(check->program) &&
         !original_build(options, check->reference, check->folder, more, check->original)) ||
        !original_build(&alone, check->reference, check->folder, only_compile, object))
        return false;
    words_add(more, object, NULL);
    words_add(check->linked, object, "-shared", NULL);
    words_add(options->c_flags, "-fPIC", NULL);
    return original_build(options, check->reference, check->folder, more, check->original);
}

bool check_routines(Check *check, const char *const *names)
{
    Arena *arena = check->options->arena;
    const GPtrArray *routines = choose_routines(check, names);
    const Plan *plan = NULL;
    int counts[ABANDONED + 1] = {0};

    if (routines->len > 0 && !build_original(check, routines))
        return false;
    for (guint i = 0; i < routines->len && counts[ABANDONED] == 0; i++) {
        const Routine *routine = routines->pdata[i];

        if (!plan && !(plan = check_build(check, &check->options->plan)))
            return false;

        G_GNUC_UNUSED g_autoptr(Progress) progress =
            progress_start(arena_printf(arena, "checking %s", routine->name));

        counts[check_routine(check, &plan, routine)]++;
    }
    if (counts[ABANDONED] > 0)
        return false;
    if (counts[AGREES] + counts[DIFFERS] == 0) {
        g_string_append(check->report.out,
                        "Nothing was checked. Give a main program that calls the routines.\n");
        return false;
    }
    g_string_append_printf(check->report.out, "Of %d checked, %d agree%s %s, on %s\n",
                           counts[AGREES] + counts[DIFFERS], counts[AGREES],
                           counts[AGREES] == 1 ? "s" : "",
                           tolerance_text(arena, check->tolerance, false), threads_text(check));
    return counts[DIFFERS] == 0;
}
