/* Programs that lean on the front end print what they print under gfortran. */
#include "tests/harness.h"

static void compare(Test *test, const char *name)
{
    const char *path =
        quoted(test, project_path(test, arena_printf(test->arena, "tests/frontend/data/%s", name)));

    expect_text(name, doall_output(test, arena_printf(test->arena, "-O0 --strict-fp %s", path), 1),
                gfortran_output(test, arena_printf(test->arena, "-fallow-invalid-boz %s", path)));
}

TEST(constants_are_folded_as_gfortran_folds_them)
{
    compare(test, "constants.f");
}

TEST(intrinsics_have_their_types_and_values)
{
    compare(test, "intrinsics.f");
}

TEST(branches_reach_their_labels)
{
    compare(test, "branches.f");
}

TEST(array_expressions_become_loops)
{
    compare(test, "arrays.f90");
}
