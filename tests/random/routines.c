/* Writing routines from the grammar, and driving data/record.c and data/replay.c. */
#include "tests/random/routines.h"

#include <stdlib.h>
#include <string.h>

static unsigned from_environment(const char *name, unsigned otherwise)
{
    return g_getenv(name) ? (unsigned)strtoul(g_getenv(name), NULL, 10) : otherwise;
}

unsigned first_seed(unsigned usual)
{
    return from_environment("RANDOM_SEED", usual);
}

unsigned routine_count(unsigned usual)
{
    return from_environment("RANDOM_COUNT", usual);
}

const Grammar *routines_grammar(const Test *test)
{
    const GPtrArray *files = project_files(test, "tests/random/data", ".grammar");
    GString *text = arena_string(test->arena);

    for (guint i = 0; i < files->len; i++)
        g_string_append(text, read_file(test, files->pdata[i]));
    return grammar_read(test->arena, text->str);
}

/* A statement to a line, with long ones continued. */
static const char *lay_out(Arena *arena, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, ";", -1);
    GString *source = arena_string(arena);

    for (char **line = lines; line[1]; line++) {
        const char *rest = g_strstrip(*line);

        for (; strlen(rest) > 120; rest += 120)
            g_string_append_printf(source, "%.120s&\n&", rest);
        g_string_append_printf(source, "%s\n", rest);
    }
    return source->str;
}

static bool has(const GPtrArray *marks, const char *mark)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)marks, mark, g_str_equal, NULL);
}

Routine *routine_new(const Test *test, const Grammar *grammar, const char *rule, unsigned seed,
                     bool portable)
{
    bool exact = seed % 2 == 0;
    Sentence sentence = grammar_generate(grammar, rule, seed, exact);

    if (portable && has(sentence.marks, "library"))
        sentence = grammar_generate(grammar, rule, seed, exact = true);
    if (exact)
        g_ptr_array_add(sentence.marks, "exact");

    Routine routine = {seed, lay_out(test->arena, sentence.text), "", sentence.marks};

    return arena_copy(test->arena, &routine, sizeof routine);
}

GPtrArray *routines_new(const Test *test, const char *rule, unsigned seed, unsigned count,
                        bool portable)
{
    const Grammar *grammar = routines_grammar(test);
    GPtrArray *routines = arena_list(test->arena);

    while (routines->len < count)
        g_ptr_array_add(routines, routine_new(test, grammar, rule, seed + routines->len, portable));
    return routines;
}

void routines_write(const GPtrArray *routines)
{
    g_autoptr(GString) text = g_string_new(NULL);

    for (guint i = 0; i < routines->len; i++)
        g_string_append(text, ((const Routine *)routines->pdata[i])->source);
    write_file("routines.f90", text->str);
}

static void write_table(const GPtrArray *routines)
{
    g_autoptr(GString) text = g_string_new("#include \"trial.h\"\n"), rows = g_string_new(NULL);

    for (guint i = 0; i < routines->len; i++) {
        const Routine *routine = routines->pdata[i];
        const GPtrArray *marks = routine->marks;
        int depth = has(marks, "depth3") ? 3 : has(marks, "depth2") ? 2 : 1;

        g_string_append_printf(text, "void random%u_(void);\n", routine->seed);
        g_string_append_printf(rows, "    {random%u_, %u, %d, %d, %d, %d, %d},\n", routine->seed,
                               routine->seed, depth, has(marks, "fragile"), has(marks, "exact"),
                               has(marks, "apart"), has(marks, "regroups"));
    }
    g_string_append_printf(text, "const Routine routines[] = {\n%s    {0},\n};\n", rows->str);
    write_file("table.c", text->str);
}

static const char *data_folder(const Test *test)
{
    return quoted(test, project_path(test, "tests/random/data"));
}

/* Compiles data/NAME.c, unless this test has done so with that compiler. */
static const char *object(const Test *test, const char *cc, const char *name)
{
    const char *path = arena_printf(test->arena, "%s-%x.o", name, g_str_hash(cc));

    run_ok(test, "test -f %s || %s -O1 -fopenmp -c %s/%s.c -o %s", path, cc, data_folder(test),
           name, path);
    return path;
}

void routines_record(const Test *test, const GPtrArray *routines)
{
    routines_write(routines);
    write_table(routines);
    run_ok(test, "gfortran -std=legacy -w -O0 -ffp-contract=off -fopenmp -fcheck=bounds "
                 "-fsanitize=thread,signed-integer-overflow -fsanitize-undefined-trap-on-error "
                 "--param tsan-instrument-func-entry-exit=0 -c routines.f90 -o original.o");
    run_ok(test, "cc -fopenmp -I %s table.c %s %s original.o -lgfortran -lm -o record",
           data_folder(test), object(test, "cc", "trial"), object(test, "cc", "record"));
    run_ok(test, "OMP_NUM_THREADS=1 ./record > trials");
}

static const Routine *with_seed(const GPtrArray *routines, unsigned long seed)
{
    guint i = 0;

    while (((const Routine *)routines->pdata[i])->seed != seed)
        i++;
    return routines->pdata[i];
}

Replay routines_replay(const Test *test, const GPtrArray *routines, Build build)
{
    const char *cc = build.machine->cc;

    run_ok(test, "%s -I %s table.c %s %s routines.o %s -lm -o replay", cc, data_folder(test),
           object(test, cc, "trial"), object(test, cc, "replay"), build.link_flags);

    Outcome outcome = run(test, "%s ./replay %s < trials", build.machine->launcher,
                          build.strict ? "strict" : "default");
    g_auto(GStrv) lines = g_strsplit(outcome.out, "\n", -1);
    GString *faults = arena_string(test->arena);
    char **line = lines, *rest = NULL;

    CU_ASSERT_FATAL(expect(outcome.status == 0, "the replay broke off:\n%.4000s", outcome.err));
    for (; **line == 'R'; line++) {
        const Routine *routine = with_seed(routines, strtoul(*line + strlen("RANDOM"), NULL, 10));

        g_string_append_printf(faults, "%s\n%s%s", *line, routine->source, routine->note);
    }
    g_string_append_printf(faults, "%.4000s", outcome.err);

    unsigned long compared = strtoul(*line, &rest, 10);

    return (Replay){faults->str, compared, strtoul(rest, NULL, 10)};
}
