/* Outer loops with calls, work arrays and run-time premises, which the program both meets and
 * fails. */
#include "tests/plans.h"

static const char CALLS[] = "tests/transforms/data/calls.f90";

TEST(loops_run_on_threads_just_where_that_is_safe)
{
    CU_ASSERT_EQUAL(expect_commented_plans(test, CALLS), 11);
}

TEST(results_are_the_same_whether_the_premises_hold_or_not)
{
    const char *path = quoted(test, project_path(test, CALLS));

    expect_text("calls", doall_output(test, arena_printf(test->arena, "--strict-fp %s", path), 3),
                gfortran_output(test, path));
}
