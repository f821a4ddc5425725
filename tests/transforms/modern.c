/* Pointers, descriptors, components and array statements through the planner. */
#include "tests/plans.h"

static const char MODERN[] = "tests/transforms/data/modern.f90";

TEST(each_loop_gets_the_plan_that_its_comment_names)
{
    CU_ASSERT(expect_commented_plans(test, MODERN) >= 30);
}

TEST(results_are_the_sources_however_things_overlap)
{
    const char *path = quoted(test, project_path(test, MODERN));

    expect_text("modern", doall_output(test, path, 3), gfortran_output(test, path));
}
