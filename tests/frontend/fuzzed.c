/* Inputs on which the fuzzer found a fault, cut down. */
#include "tests/frontend/cases.h"

TEST(in_a_program)
{
    static const Fault faults[] = {
        {"real z(-60:9223372036854775807_8)", "1:6: error: a bound of Z is too large"},
        {"real z(2**30, 2**30, 2**30)", "1:6: error: Z is too large"},
    };

    expect_faults(test, "a.f90", "\nend\n", faults, G_N_ELEMENTS(faults));
}

TEST(in_a_fragment)
{
    static const Fault faults[] = {
        {"v(1) = w(-9223372036854775807_8)", "error: a bound of W is too large"},
    };

    expect_faults(test, "a.loop", "\n", faults, G_N_ELEMENTS(faults));
}
