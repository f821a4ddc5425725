/* Whole programs that are easy to get wrong. NAME.f or .f90 must print NAME.out, given NAME.in if
 * there is one, with every default on and on 1 to 3 threads. */
#include <string.h>

#include "tests/harness.h"

static void check_program(Test *test, const char *source)
{
    const char *stem = arena_strndup(test->arena, source, strrchr(source, '.') - source);
    const char *input = arena_printf(test->arena, "%s.in", stem);
    const char *expected = read_file(test, arena_printf(test->arena, "%s.out", stem));
    Outcome built = run(test, "doall fc %s -o program", quoted(test, source));

    if (!expect(built.status == 0, "%s does not build:\n%s", source, built.err))
        return;
    if (!g_file_test(input, G_FILE_TEST_EXISTS))
        input = "/dev/null";
    for (int threads = 1; threads <= 3; threads++) {
        const char *what = arena_printf(test->arena, "%s on %d threads", source, threads);
        Outcome ran = run(test, "OMP_NUM_THREADS=%d ./program < %s", threads, quoted(test, input));

        if (!expect(ran.status == 0, "%s ended with status %d:\n%s", what, ran.status, ran.err) ||
            !expect_text(what, ran.out, expected))
            return;
    }
}

static void check_folder(Test *test, const char *folder, const char *suffix)
{
    const GPtrArray *sources = project_files(test, folder, suffix);

    for (guint i = 0; i < sources->len; i++)
        check_program(test, sources->pdata[i]);
}

TEST(loops)
{
    check_folder(test, "tests/conformance/data/loops", ".f");
}

TEST(fortran_77)
{
    check_folder(test, "tests/conformance/data/f77", ".f");
}

TEST(fortran_90)
{
    check_folder(test, "tests/conformance/data/f90", ".f90");
}
