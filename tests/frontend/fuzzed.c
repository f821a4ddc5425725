/* Extreme and damaged inputs on which the fuzzer's targets failed, cut down. */
#include "tests/frontend/cases.h"

TEST(in_a_program)
{
    static const Fault faults[] = {
        {"real z(-60:9223372036854775807_8)", "1:6: error: a bound of Z is too large"},
        {"real z(2**30, 2**30, 2**30)", "1:6: error: Z is too large"},
        {"character a*9, b\nequivalence (a(huge(0_8):), b)", "2:14: error: this substring starts"},
        {"character a(2)*1000000, b\nequivalence (a(10_8**14), b)", "lies far outside A"},
        {"print *, [character(len=1:0) :: 'a', 'bc']", "1:25: error: a length is one value"},
        {"print *, [character(len=:) :: 'a', 'bc']", "1:11: error: the length in a constructor"},
        {"print *, [character(*) :: 'a', 'bc']", "cannot be '*' or ':'"},
        {"# 1 \"a\\\"", "1:1: error: this line is for the C preprocessor"},
        {"# 7 \"a\\\"b\" 2\nx = (", "a\"b:7:5: error:"},
    };

    expect_faults(test, "a.f90", "\nend\n", faults, G_N_ELEMENTS(faults));
}

TEST(the_most_negative_step_makes_no_trip)
{
    const char *text = "integer(8), parameter :: m = ibset(0_8, 63)\n"
                       "integer, parameter :: k = ibset(0, 31)\n"
                       "real a(9)\n"
                       "integer, parameter :: n = 70 + size(a(1:2:m)) + size(a(1:2:k))\n"
                       "real b(n)\n"
                       "b(1) = 0\n"
                       "end\n";

    expect_contains(text, parsed_text(test, parse_case(test, NULL, "a.f90", text)), "N = 70");
}

TEST(in_a_fragment)
{
    static const Fault faults[] = {
        {"v(1) = w(-9223372036854775807_8)", "error: a bound of W is too large"},
        {"character(len(text)) :: s\ns(1:1) = 'a'", "1:15: error:"},
        {"implicit none\nv(1:2) = 0", "2:1: error: V has no type"},
        {"real n\nv = shiftr(v, 1)", "2:12: error: V would run from 1 to N, but N is no INTEGER"},
        {"integer n(3)\nv = shiftr(v, 1)", "but N is no INTEGER scalar"},
        {"external n\nv = shiftr(v, 1)", "but N is no INTEGER scalar"},
        {"v = shiftr(v, 1)\nn(1) = 2", "2:1: error:"},
    };

    expect_faults(test, "a.loop", "\n", faults, G_N_ELEMENTS(faults));
}
