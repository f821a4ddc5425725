/* Random routines, built by doall for each target and compared with gfortran's build of them.
 *
 * RANDOM_SEED is the seed of the first routine, and RANDOM_COUNT says how many follow it. A routine
 * depends on its own seed alone, which is in its name. */
#include "tests/machine.h"
#include "tests/random/grammar.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum {
    TRIALS_WANTED = 2, /* compared bit for bit, on average, for each routine */
    TRAPS = 7,         /* in the grammar */
};

typedef struct {
    const char *rule; /* of the grammar */
    const char *simd;
    bool strict;
    unsigned seed, count;
    GPtrArray *sources; /* of each routine */
} Batch;

static unsigned from_environment(const char *name, unsigned otherwise)
{
    return g_getenv(name) ? (unsigned)strtoul(g_getenv(name), NULL, 10) : otherwise;
}

/* A statement to a line, with long ones continued. */
static const char *lay_out(Arena *arena, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, ";", -1);
    g_autoptr(GString) source = g_string_new(NULL);

    for (char **line = lines; line[1]; line++) {
        const char *rest = g_strstrip(*line);

        for (; strlen(rest) > 120; rest += 120)
            g_string_append_printf(source, "%.120s&\n&", rest);
        g_string_append_printf(source, "%s\n", rest);
    }
    return arena_strndup(arena, source->str, source->len);
}

/* Writes routines.f90, and table.c to list them. */
static void write_routines(const Test *test, Batch *batch)
{
    const Grammar *grammar = grammar_read(
        test->arena, read_file(test, project_path(test, "tests/random/data/routines.grammar")));
    g_autoptr(GString) fortran = g_string_new(NULL), table = g_string_new(NULL),
                       prototypes = g_string_new("#include \"trial.h\"\n");

    for (unsigned seed = batch->seed; seed < batch->seed + batch->count; seed++) {
        bool exact = seed % 2 == 0;
        Sentence routine = grammar_generate(grammar, batch->rule, seed, exact);

        /* Another processor's math library need not round as this one's does. */
        if (strcmp(batch->simd, "neon") == 0 && sentence_has(routine, "library"))
            routine = grammar_generate(grammar, batch->rule, seed, exact = true);

        const char *source = lay_out(test->arena, routine.text);
        int depth = sentence_has(routine, "deep") ? 3 : sentence_has(routine, "nest") ? 2 : 1;

        g_ptr_array_add(batch->sources, (char *)source);
        g_string_append(fortran, source);
        g_string_append_printf(prototypes, "void random%u_(void);\n", seed);
        g_string_append_printf(table, "    {random%u_, %u, %d, %d, %d},\n", seed, seed, depth,
                               sentence_has(routine, "fragile"), exact);
    }
    write_file("routines.f90", fortran->str);
    write_file("table.c",
               arena_printf(test->arena, "%sconst Routine routines[] = {\n%s    {0},\n};\n",
                            prototypes->str, table->str));
}

static const char *options(const Test *test, const Batch *batch)
{
    return arena_printf(test->arena, "--simd %s%s", batch->simd,
                        batch->strict ? " --strict-fp" : "");
}

static void compare(const Test *test, const Batch *batch, const Machine *machine)
{
    const char *data = quoted(test, project_path(test, "tests/random/data"));
    const char *shared = arena_printf(test->arena, "-O2 -I %s table.c %s/trial.c", data, data);

    run_ok(test, "gfortran -std=legacy -w -O0 -ffp-contract=off -ftrapv -fopenmp -fsanitize=thread "
                 "--param tsan-instrument-func-entry-exit=0 -c routines.f90 -o original.o");
    run_ok(test, "cc %s %s/record.c original.o -lgfortran -lm -o record && ./record > trials",
           shared, data);
    run_ok(test, "CC=%s doall fc %s -c routines.f90", machine->cc, options(test, batch));
    run_ok(test, "%s -fopenmp %s %s/replay.c routines.o -lm -o replay", machine->cc, shared, data);

    g_auto(GStrv) lines = g_strsplit(run_ok(test, "%s ./replay %s < trials", machine->launcher,
                                            batch->strict ? "strict" : "default"),
                                     "\n", -1);
    char **line = lines;

    for (; **line == 'R'; line++)
        expect(false, "%s, with %s\n%s", *line, options(test, batch),
               (char *)batch->sources
                   ->pdata[strtoul(*line + strlen("RANDOM"), NULL, 10) - batch->seed]);
    expect(strtoul(*line, NULL, 10) >= (unsigned long)TRIALS_WANTED * batch->count,
           "only %s trials were compared bit for bit", *line);
}

/* The routines in which some loop has `kind` in its plan, as a percentage. */
static unsigned share_planned(const json_t *report, const Batch *batch, const char *kind)
{
    const json_t *units = json_object_get(report, "units");
    unsigned planned = 0;

    for (size_t i = 0; i < json_array_size(units); i++) {
        const json_t *loops = json_object_get(json_array_get(units, i), "loops");
        bool found = false;

        for (size_t j = 0; j < json_array_size(loops); j++) {
            const json_t *plan = json_object_get(json_array_get(loops, j), "plan");

            for (size_t k = 0; k < json_array_size(plan); k++)
                found = found || strcmp(json_string_value(json_array_get(plan, k)), kind) == 0;
        }
        planned += found;
    }
    return 100 * planned / batch->count;
}

static void check_shares(const Test *test, const Batch *batch, unsigned vectorized,
                         unsigned threaded)
{
    json_auto_t *report = json_loads(
        run_ok(test, "doall deps %s --format json routines.f90", options(test, batch)), 0, NULL);
    unsigned vector = share_planned(report, batch, "vector");
    unsigned threads = share_planned(report, batch, "threads");

    expect(vector >= vectorized && threads >= threaded,
           "only %u%% of the routines have a vector loop, and %u%% a threaded one", vector,
           threads);
}

static Batch batch_new(const Test *test, const char *simd, bool strict, unsigned seed,
                       unsigned count)
{
    Batch batch = {"routine",
                   simd,
                   strict,
                   from_environment("RANDOM_SEED", seed),
                   from_environment("RANDOM_COUNT", count),
                   arena_list(test->arena)};

    write_routines(test, &batch);
    return batch;
}

/* `count` routines under --strict-fp, then as many more under the default rounding. */
static void check_target(Test *test, const char *simd, unsigned seed, unsigned count)
{
    const Machine *machine = machine_for(test, simd);

    for (unsigned mode = 0; machine && mode < 2; mode++) {
        Batch batch = batch_new(test, simd, mode == 0, seed + mode * count, count);

        compare(test, &batch, machine);
    }
}

static void check_traps(Test *test, const char *simd, bool strict)
{
    Batch batch = {"trap", simd, strict, 1, TRAPS, arena_list(test->arena)};
    const Machine *machine = machine_for(test, simd);

    write_routines(test, &batch);
    if (machine)
        compare(test, &batch, machine);
}

TEST(traps_are_avoided)
{
    check_traps(test, "native", true);
    check_traps(test, "native", false);
    check_traps(test, "omp", false);
}

TEST(many_routines_are_vectorized_and_threaded)
{
    Batch batch = batch_new(test, "avx2", true, 1000, 200);

    check_shares(test, &batch, 50, 30);
    batch.strict = false;
    check_shares(test, &batch, 60, 40);
}

TEST(avx2_agrees_with_gfortran)
{
    check_target(test, "avx2", 1000, 24);
}

TEST(avx512_agrees_with_gfortran)
{
    check_target(test, "avx512", 2000, 5);
}

TEST(neon_agrees_with_gfortran)
{
    check_target(test, "neon", 3000, 6);
}

TEST(omp_agrees_with_gfortran)
{
    check_target(test, "omp", 4000, 6);
}

TEST(none_agrees_with_gfortran)
{
    check_target(test, "none", 5000, 4);
}
