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

TEST(a_temporary_is_not_spoken_of_by_its_name)
{
    write_file("flip.f90", "subroutine flip(a)\nreal a(:,:)\ndo j = 1, size(a, 2)\n"
                           "a(:,j) = a(size(a, 1):1:-1,j)\nend do\nend\n");
    expect_contains("the report", run(test, "doall deps flip.f90").out,
                    "each trip allocates a temporary for an intermediate value");
}
