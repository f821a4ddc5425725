/* Array syntax means what it means to gfortran, and becomes the loops that one would write. */
#include "tests/frontend/cases.h"

static void compare(Test *test, const char *name)
{
    const char *path = quoted(
        test, project_path(test, arena_printf(test->arena, "tests/frontend/data/array/%s", name)));

    expect_text(name, doall_output(test, arena_printf(test->arena, "-O0 --strict-fp %s", path), 1),
                gfortran_output(test, path));
}

TEST(assignments_read_all_before_they_store)
{
    compare(test, "assignment.f90");
}

TEST(transformational_intrinsics)
{
    compare(test, "intrinsics.f90");
}

TEST(constants_and_bounds_are_worked_out)
{
    compare(test, "constants.f90");
}

TEST(input_and_output)
{
    compare(test, "transfers.f90");
}
