/* Running commands, compilers and the programs that they build. */
#include "tests/harness.h"

#include <sys/wait.h>

static Outcome run_line(const Test *test, const char *line)
{
    const char *words[] = {"/bin/sh", "-c", line, NULL};
    char *out = NULL, *err = NULL;
    int status = 0;

    CU_ASSERT_FATAL(
        g_spawn_sync(NULL, (char **)words, NULL, 0, NULL, NULL, &out, &err, &status, NULL));
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     arena_own(test->arena, out, g_free), arena_own(test->arena, err, g_free)};
}

Outcome run(const Test *test, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = arena_vprintf(test->arena, format, arguments);
    va_end(arguments);

    return run_line(test, line);
}

const char *run_ok(const Test *test, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = arena_vprintf(test->arena, format, arguments);
    va_end(arguments);

    Outcome outcome = run_line(test, line);
    CU_ASSERT_FATAL(expect(outcome.status == 0, "`%s` ended with status %d:\n%.4000s%.4000s", line,
                           outcome.status, outcome.err, outcome.out));
    return outcome.out;
}

const char *quoted(const Test *test, const char *text)
{
    return arena_own(test->arena, g_shell_quote(text), g_free);
}

const char *gfortran_output(const Test *test, const char *sources)
{
    run_ok(test, "gfortran -std=legacy -w -O0 -ffp-contract=off %s -o original", sources);
    return run_ok(test, "./original");
}

const char *doall_output(const Test *test, const char *arguments, int threads)
{
    run_ok(test, "doall fc %s -o translated", arguments);
    return threaded_output(test, "./translated", threads);
}

const char *threaded_output(const Test *test, const char *command, int threads)
{
    const char *first = run_ok(test, "OMP_NUM_THREADS=1 %s", command);

    for (int count = 2; count <= threads; count++)
        expect_text(arena_printf(test->arena, "the output of %s on %d threads", command, count),
                    run_ok(test, "OMP_NUM_THREADS=%d %s", count, command), first);
    return first;
}
