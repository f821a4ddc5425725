/* Faults in modules, interfaces and calls. */
#include "tests/frontend/cases.h"

#define MODULE                                                                       \
    "module m\ninteger, private :: p\ninteger, protected :: q\nreal x\n"             \
    "interface g\nmodule procedure s\nend interface\ncontains\n"                     \
    "subroutine s(a, n, b)\nreal a(2)\ninteger, intent(out) :: n\noptional b\nend\n" \
    "end module\n"

TEST(modules)
{
    static const Fault faults[] = {
        {MODULE "use m, only: p", "15:14: error: P is PRIVATE in the module M"},
        {MODULE "use m, only: r", "there is no R in the module M"},
        {MODULE "use m, x", "expected ONLY:"},
        {MODULE "use m\nq = 1", "Q is PROTECTED"},
        {MODULE "use m\nreal x", "X comes from the module M, and cannot be declared again"},
        {MODULE "use m, y => x\nimplicit none\nx = y", "X has no type"},
        {MODULE "module n\nreal x\nend\nuse m\nuse n\nx = 1",
         "X is ambiguous: the modules M and N"},
        {MODULE "module m", "the module M is already defined at case.f90:1"},
        {"module a\nuse b\nend\nmodule b\nuse a", "5:5: error: the module A cannot use itself"},
        {"module a\nreal x(y)\nend\nuse a\nx(1) = 1", "2:8: error"},
        {"module a\nx = 1", "a module cannot have executable statements"},
        {"private", "PRIVATE belongs in the specifications of a module"},
        {"use netcdf\nimplicit none\ni = nf90_open()", "there is no module NETCDF"},
        {"use iso_fortran_env, only: lock_type", "LOCK_TYPE of the module ISO_FORTRAN_ENV is not"},
    };

    expect_faults(test, "case.f90", "\nend\n", faults, G_N_ELEMENTS(faults));
}

TEST(calls)
{
#define CALL MODULE "use m\nreal v(2)\ncall "
    static const Fault faults[] = {
        {CALL "s(v)", "17:6: error: the argument N of S must be given"},
        {CALL "s(v, i, x, x)", "17:17: error: S takes 3 arguments, not 4"},
        {CALL "s(v, x)", "the argument N of S must be INTEGER, not REAL"},
        {CALL "s(x, i)", "the argument A of S must be an array of rank 1, not a scalar"},
        {CALL "s(v, 1)", "must be a variable, since it may be changed"},
        {CALL "s(v, i, c=x)", "S has no argument C"},
        {CALL "s(v, i, n=i)", "the argument N is given twice"},
        {CALL "s(a=v, i)", "needs a keyword too"},
        {CALL "g(v, v)", "no specific procedure of G takes (REAL of rank 1, REAL of rank 1)"},
        {CALL "t(a=v)", "keyword arguments need an explicit interface, and T has none"},
        {"real v(2)\ncall t(v)\nend\nsubroutine t(a)\nreal a(:)",
         "argument A (case.f90:4) has assumed shape"},
        {"real v(2)\nx = f(v)\nend\nfunction f(a)\nreal, pointer :: a(:)",
         "F needs an explicit interface here"},
        {CALL "t(g)", "G is generic; pass one of its specific procedures"},
        {MODULE "use m\nx = s(x)", "S is a subroutine, not a function"},
        {"x = .half. y", ".HALF. is not an operator, and no interface here defines it"},
        {"if (present(x)) stop", "PRESENT takes the name of an OPTIONAL dummy"},
        {"optional x", "X is not a dummy argument"},
    };

    expect_faults(test, "case.f90", "\nend\n", faults, G_N_ELEMENTS(faults));
}

TEST(nesting)
{
    static const Fault faults[] = {
        {"interface\nsubroutine s\nend", "the INTERFACE on line 1 has no END INTERFACE"},
        {"contains\nx = 1",
         "2:1: error: this assignment statement cannot stand after the CONTAINS"},
        {"end type", "this END TYPE statement has no opening statement"},
        {"contains\nsubroutine s\ncontains\nsubroutine t\nend\nend", "can contain no others"},
        {"contains\nsubroutine s\nend\nsubroutine s\nend", "S is already declared, on line 2"},
        {"interface g\nmodule procedure f\nend interface", "expected a procedure that has an"},
    };

    expect_faults(test, "case.f90", "\nend\n", faults, G_N_ELEMENTS(faults));
}
