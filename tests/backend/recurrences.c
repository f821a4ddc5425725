/* Scans of every kind: that each is planned as one, and that its guard keeps it true to the plain
 * loop on hostile data, with the same bits on any number of threads. */
#include "tests/machine.h"
#include "tests/plans.h"

#include <string.h>

static const char RECURRENCES[] = "tests/backend/data/recurrences.f90";

TEST(each_gets_the_plan_that_its_comment_names)
{
    CU_ASSERT(expect_commented_plans(test, RECURRENCES) >= 60);
}

/* `real` is float or double. */
static void compare(Test *test, const char *simd, const char *real)
{
    const Machine *machine = machine_for(test, simd);
    const char *source = quoted(test, project_path(test, RECURRENCES));
    const char *kind = strcmp(real, "double") == 0 ? "-fdefault-real-8" : "";

    if (!machine)
        return;

    const char *fc = arena_printf(test->arena, "CC=%s doall fc --simd %s %s",
                                  quoted(test, machine->cc), simd, kind);
    bool emulated = machine->stand_in || *machine->launcher;

    run_ok(test, "sed 's/subroutine fast/subroutine plain/' %s > plain.f90", source);
    run_ok(test, "%s -c -O0 --strict-fp plain.f90", fc);
    run_ok(test, "%s -c -O1 -DREAL=%s %s", machine->cc, real,
           quoted(test, project_path(test, "tests/backend/data/compare_recurrences.c")));
    run_ok(test, "%s -O1 %s plain.o compare_recurrences.o -o compare", fc, source);

    const char *output = threaded_output(
        test,
        arena_printf(test->arena, "%s ./compare %s", machine->launcher, emulated ? "300" : ""),
        emulated ? 1 : 3);

    expect_contains(simd, output, "bits");
    expect_lacks(simd, output, "differs");
}

TEST(avx2_on_floats)
{
    compare(test, "avx2", "float");
}

TEST(avx2_on_doubles)
{
    compare(test, "avx2", "double");
}

TEST(avx512_on_doubles)
{
    compare(test, "avx512", "double");
}

TEST(neon_on_floats)
{
    compare(test, "neon", "float");
}
