/* The page of `doall report`, in headless Chromium. */
#include "tests/harness.h"

#include <string.h>
#include <unistd.h>

static const char *report_on(Test *test, const char *sources)
{
    run_ok(test, "doall report --simd avx2 %s -o page.html", sources);
    return read_file(test, "page.html");
}

static const char *samples(Test *test)
{
    const char *folder = quoted(test, project_path(test, "samples"));

    return arena_printf(test->arena, "%s %s/reorder.loop %s/cascade.loop",
                        quoted(test, project_path(test, "tests/backend/report/data/serial.f90")),
                        folder, folder);
}

/* data/visit.js uses the page as a reader would, and leaves a line for each check in its place. */
TEST(a_reader_can_explore_it)
{
    g_autofree char *browser = g_find_program_in_path("chromium");

    if (!browser) {
        skip(test, "chromium is not installed");
        return;
    }
    write_file(
        "visit.html",
        arena_printf(test->arena, "%s<script>%s</script>", report_on(test, samples(test)),
                     read_file(test, project_path(test, "tests/backend/report/data/visit.js"))));

    const char *found =
        run_ok(test,
               "HOME=\"$PWD\" chromium --headless --disable-gpu --disable-quic --no-first-run "
               "--disable-background-networking --disable-component-update --disable-sync %s "
               "--user-data-dir=profile --window-size=1400,900 --virtual-time-budget=600000 "
               "--dump-dom visit.html",
               geteuid() == 0 ? "--no-sandbox" : "");

    expect_lacks("checks", found, "failed:");
    expect_contains("end", found, "<body>all checks were made");
}

TEST(it_stands_alone_and_is_the_same_each_time)
{
    const char *page = report_on(test, samples(test));

    expect_contains("policy", page, "default-src 'none'");
    expect_text("again", report_on(test, samples(test)), page);
}

TEST(without_graphviz_it_says_what_to_install)
{
    write_file("one.loop", "DO I = 1, N\nA(I) = 0\nEND DO\n");

    Outcome outcome = run(test, "doall=$(command -v doall); PATH=/nowhere \"$doall\" report --simd "
                                "avx2 one.loop -o page.html");

    CU_ASSERT_EQUAL(outcome.status, 1);
    expect_contains("advice", outcome.err, "install Graphviz");
    CU_ASSERT_FALSE(g_file_test("page.html", G_FILE_TEST_EXISTS));
}

/* They have a threaded region, a cure by distribution, and an exit from beyond a loop. */
TEST(it_can_be_made_of_the_test_programs)
{
    static const char *const paths[] = {
        "tests/conformance/data/loops/illegal_interchange.f",
        "tests/conformance/data/f77/shared_terminal_label.f",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        expect_contains(paths[i], report_on(test, quoted(test, project_path(test, paths[i]))),
                        "id=\"unit-0\"");
    write_file("leave.f90", "SUBROUTINE S(N, A)\nREAL A(N,N)\nOUTER: DO J = 1, N\nDO I = 1, N\n"
                            "IF (A(I,J) < 0) EXIT OUTER\nEND DO\nPRINT *, J\nEND DO OUTER\nEND\n");
    expect_contains("exit", report_on(test, "leave.f90"), "id=\"unit-0\"");
}
