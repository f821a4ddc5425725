/* Outer loops with calls, work arrays and run-time premises, which the program both meets and
 * fails. */
#include "tests/harness.h"

#include "transforms/plan.h"

static const char CALLS[] = "tests/transforms/data/calls.f90";

TEST(loops_run_on_threads_just_where_that_is_safe)
{
    const char *text = read_file(test, project_path(test, CALLS));
    PlanOptions options = {.target = target_named("avx2"), .optimize = true, .threads = true};
    const Plan *plan = plan_program(test->arena, parse_text(test, "calls.f90", text), &options);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    int marked = 0;

    for (guint i = 0; i < plan->units->len; i++) {
        const GPtrArray *remarks = ((const UnitPlan *)plan->units->pdata[i])->remarks;
        const Remark *first = remarks->len > 0 ? remarks->pdata[0] : NULL;
        const char *line = first ? lines[span_line(first->loop->span) - 1] : "";
        bool threads = g_str_has_suffix(line, "! threads");

        if (first && (threads || g_str_has_suffix(line, "! serial")))
            marked += expect(threads == ((first->plan & PLAN_THREADS) != 0), "%s: %s", line,
                             first->reason);
    }
    CU_ASSERT_EQUAL(marked, 11);
}

TEST(results_are_the_same_whether_the_premises_hold_or_not)
{
    const char *path = quoted(test, project_path(test, CALLS));

    expect_text("calls", doall_output(test, arena_printf(test->arena, "--strict-fp %s", path), 3),
                gfortran_output(test, path));
}
