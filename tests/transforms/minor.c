/* Loops that are not worth a fast form or threads, beside near misses that are. */
#include "tests/plans.h"

TEST(minor_loops_get_little_code)
{
    CU_ASSERT(expect_commented_plans(test, "tests/transforms/data/minor.f90") >= 14);
}
