/* Runs the tests, as many at once as there are processors.
 *
 *     build/run-tests [PART...]    those whose names hold a PART, or all; from the project's top
 *
 * Each runs in a process of its own, so that a crash or a leak is charged to it alone. */
#include "tests/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SKIPPED_STATUS = 77, SECONDS_ALLOWED = 600 };

extern const TestCase *const first_case[] __asm__("__start_test_cases");
extern const TestCase *const cases_end[] __asm__("__stop_test_cases");

static char *case_name(const TestCase *test_case)
{
    const char *file = test_case->file + strlen("tests/");

    return g_strdup_printf("%.*s/%s", (int)(strlen(file) - strlen(".c")), file, test_case->name);
}

/* ---- In a test's own process ---- */

/* CUnit passes a test no argument, and a fatal check leaves it by longjmp. */
static Test current;

static void run_current_case(void)
{
    for (const TestCase *const *entry = first_case; entry != cases_end; entry++)
        if (strcmp(arena_own(current.arena, case_name(*entry), g_free),
                   CU_get_current_test()->pName) == 0)
            (*entry)->run(&current);
}

static int run_alone(const char *name, const char *project)
{
    g_autoptr(Arena) arena = arena_new();
    int status = EXIT_SUCCESS;

    alarm(SECONDS_ALLOWED);
    current = (Test){.arena = arena, .project = project};
    CU_initialize_registry();
    CU_add_test(CU_add_suite("doall", NULL, NULL), name, run_current_case);
    CU_run_all_tests();

    for (CU_pFailureRecord failure = CU_get_failure_list(); failure; failure = failure->pNext) {
        if (failure->uiLineNumber > 0)
            printf("%s:%u: ", failure->strFileName, failure->uiLineNumber);
        printf("%s\n", failure->strCondition);
    }
    if (CU_get_number_of_failures() > 0) {
        status = EXIT_FAILURE;
    } else if (current.skipped) {
        printf("%s\n", current.skipped);
        status = SKIPPED_STATUS;
    } else if (CU_get_number_of_asserts() == 0) {
        printf("the test checks nothing\n");
        status = EXIT_FAILURE;
    }
    CU_cleanup_registry();
    return status;
}

/* ---- In the process that starts them ---- */

typedef struct {
    const char *runner, *project;
    int passed, failed, skipped;
} Tally;

/* Returns the wait status, and sets `said` to all that the test printed. */
static int run_in_folder(const Tally *tally, const char *name, char **said)
{
    g_autofree char *folder = g_dir_make_tmp("doall-test-XXXXXX", NULL);
    const char *command[] = {tally->runner, "--alone", name, tally->project, NULL};
    const char *removal[] = {"/bin/rm", "-rf", folder, NULL};
    g_autofree char *out = NULL, *err = NULL;
    int status = 0;

    if (!folder ||
        !g_spawn_sync(folder, (char **)command, NULL, 0, NULL, NULL, &out, &err, &status, NULL))
        g_error("cannot start %s in a temporary folder", name);
    g_spawn_sync(NULL, (char **)removal, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL);
    *said = g_strconcat(out, err, WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "", NULL);
    return status;
}

static void run_and_count(void *item, void *context)
{
    g_autofree char *name = item, *said = NULL;
    Tally *tally = context;
    int64_t start = g_get_monotonic_time();
    int status = run_in_folder(tally, name, &said);
    double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;

    if (status == 0) {
        g_atomic_int_inc(&tally->passed);
        printf("ok      %s (%.1f s)\n%s", name, seconds, said);
    } else if (WIFEXITED(status) && WEXITSTATUS(status) == SKIPPED_STATUS) {
        g_atomic_int_inc(&tally->skipped);
        printf("skipped %s: %s", name, said);
    } else {
        g_atomic_int_inc(&tally->failed);
        printf("FAILED  %s\n%s\n", name, said);
    }
    fflush(stdout);
}

static bool is_wanted(const char *name, char **parts)
{
    for (char **part = parts; *part; part++)
        if (strstr(name, *part))
            return true;
    return parts[0] == NULL;
}

static void set_environment(const char *runner)
{
    g_autofree char *folder = g_path_get_dirname(runner);
    g_autofree char *path = g_strconcat(folder, ":", g_getenv("PATH"), NULL);

    g_setenv("PATH", path, TRUE);
    /* Tests ask for more threads than there are processors, and run side by side. */
    g_setenv("OMP_WAIT_POLICY", "passive", TRUE);
    /* GLib's own allocator would hide leaks and stray accesses from the sanitizers. */
    g_setenv("G_SLICE", "always-malloc", TRUE);
    /* A sanitizer's finding must not pass for doall's status 1, a fault in the input. */
    g_setenv("ASAN_OPTIONS", "exitcode=99", FALSE);
    g_setenv("UBSAN_OPTIONS", "exitcode=99:print_stacktrace=1", FALSE);
}

int main(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[1], "--alone") == 0)
        return run_alone(argv[2], argv[3]);

    g_autofree char *runner = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *project = g_get_current_dir();
    Tally tally = {.runner = runner, .project = project};

    set_environment(runner);
    GThreadPool *pool =
        g_thread_pool_new(run_and_count, &tally, (int)g_get_num_processors(), TRUE, NULL);
    for (const TestCase *const *entry = first_case; entry != cases_end; entry++) {
        g_autofree char *name = case_name(*entry);

        if (is_wanted(name, argv + 1))
            g_thread_pool_push(pool, g_steal_pointer(&name), NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);

    printf("%d passed, %d failed, %d skipped\n", tally.passed, tally.failed, tally.skipped);
    return tally.failed == 0 && tally.passed + tally.skipped > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
