/* Nests through the planner: what it makes of each, and that the results are the source's. */
#include "tests/plans.h"

#include <math.h>
#include <string.h>

static const char NESTS[] = "tests/transforms/data/nests.f90";

TEST(each_nest_gets_the_plan_that_its_comment_names)
{
    CU_ASSERT(expect_commented_plans(test, NESTS) >= 60);
}

TEST(strict_rounding_keeps_every_bit)
{
    const char *path = quoted(test, project_path(test, NESTS));

    expect_text("nests", doall_output(test, arena_printf(test->arena, "--strict-fp %s", path), 3),
                gfortran_output(test, path));
}

/* A line is a name, two sizes, a sum of the results and a hash of their bits. */
static double sum_in(const char *line)
{
    return g_ascii_strtod(line + strlen(line) - 36, NULL);
}

TEST(default_rounding_is_close_and_the_same_on_any_threads)
{
    const char *path = quoted(test, project_path(test, NESTS));
    g_auto(GStrv) actual = g_strsplit(doall_output(test, path, 5), "\n", -1);
    g_auto(GStrv) expected = g_strsplit(gfortran_output(test, path), "\n", -1);

    CU_ASSERT_EQUAL_FATAL(g_strv_length(actual), g_strv_length(expected));
    for (int i = 0; *expected[i]; i++)
        expect(fabs(sum_in(actual[i]) - sum_in(expected[i])) <= 1e-12 * sum_in(expected[i]),
               "got %s\nnot %s", actual[i], expected[i]);
}

/* The different sizes of grid from which a light sweep and a heavy one take threads. */
static guint count_thresholds(Test *test, const char *between)
{
    write_file("sweeps.f90",
               arena_printf(test->arena,
                            "subroutine sweeps(n, m, a, b, c)\nreal*8 a(m,n), b(m,n), c(m,n)\n"
                            "do j = 1, n\ndo i = 1, m\na(i,j) = b(i,j) + 1\nend do\nend do\n%s"
                            "do j = n, 1, -1\ndo i = 1, m\nc(i,j) = exp(a(i,n+1-j))\n"
                            "end do\nend do\nend\n",
                            between));

    const char *tests = run_ok(
        test, "doall translate sweeps.f90 --simd avx2 | grep 'available_threads() > 1' | sort -u");
    g_auto(GStrv) lines = g_strsplit(tests, "\n", -1);

    return g_strv_length(lines) - 1;
}

TEST(a_light_sweep_takes_threads_when_its_neighbour_does)
{
    CU_ASSERT_EQUAL(count_thresholds(test, ""), 1);
    CU_ASSERT_EQUAL(count_thresholds(test, "call other\n"), 2);
}
