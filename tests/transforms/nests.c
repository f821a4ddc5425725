/* Nests through the planner: what it makes of each, and that the results are the source's. */
#include "tests/harness.h"

#include "transforms/plan.h"

#include <math.h>
#include <string.h>

static const char NESTS[] = "tests/transforms/data/nests.f90";

static bool remark_has(const Remark *remark, const char *word)
{
    static const char *const plans[] = {"vector", "threads", "scan"};

    for (guint i = 0; i < G_N_ELEMENTS(plans); i++)
        if (strcmp(word, plans[i]) == 0)
            return remark->plan & (1U << i);
    return g_ptr_array_find_with_equal_func(remark->transforms, word, g_str_equal, NULL);
}

/* Returns how many words the loop's line asks for. */
static guint expect_marked_plan(const Remark *remark, char **lines)
{
    static const char marker[] = "! plan: ";
    int line = span_line(remark->loop->span);
    const char *mark = strstr(lines[line - 1], marker);
    g_auto(GStrv) words = g_strsplit(mark ? mark + strlen(marker) : "", " ", -1);

    for (char **word = words; *word; word++) {
        bool wanted = **word != '-';

        expect(remark_has(remark, *word + !wanted) == wanted, "line %d: wanted %s, but %s", line,
               *word, remark->reason);
    }
    return g_strv_length(words);
}

TEST(each_nest_gets_the_plan_that_its_comment_names)
{
    const char *text = read_file(test, project_path(test, NESTS));
    PlanOptions options = {
        .target = target_named("avx2"), .optimize = true, .threads = true, .contract = true};
    const Plan *plan = plan_program(test->arena, parse_text(test, "nests.f90", text), &options);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    guint words = 0;

    for (guint i = 0; i < plan->units->len; i++) {
        const GPtrArray *remarks = ((const UnitPlan *)plan->units->pdata[i])->remarks;

        for (guint k = 0; k < remarks->len; k++)
            words += expect_marked_plan(remarks->pdata[k], lines);
    }
    CU_ASSERT(words >= 60);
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
