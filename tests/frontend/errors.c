/* Each fault gets one message, at its place and in Fortran's terms. */
#include "tests/frontend/cases.h"

#include <string.h>

TEST(in_a_program)
{
    static const Fault faults[] = {
        {"x = (1 + 2", "1:5: error: this '(' is never closed"},
        {"x = 1 +", "1:8: error: expected an expression"},
        {"x = a b", "1:7: error: an operator or a comma is missing"},
        {"x = 'abc", "1:5: error: this character constant has no closing quote"},
        {"x = a \xE2\x88\x92 b", "1:7: error: '−' is not one of Fortran's characters; write -"},
        {"\xC2\xA0x = 1", "write an ordinary blank"},
        {"prnt *, x", "1:1: error: this is not a Fortran statement"},
        {"if (i = 1) stop", "1:5: error: 'I =' cannot stand here"},
        {"if (i) stop", "1:5: error: a condition must be LOGICAL, not INTEGER"},
        {"if (i > 0)\ni = 1\nendif", "expected THEN or a statement"},
        {"do i = 1 n\nenddo", "1:10: error"},
        {"goto 20", "1:6: error: label 20 is not defined"},
        {"10 i = 1\n10 i = 2", "2:1: error: label 10 is already on line 1"},
        {"goto 10\n10 format (i1)", "1:6: error: label 10 is on the FORMAT statement"},
        {"print 10\n10 continue", "1:7: error: label 10 is not on a FORMAT"},
        {"10 format (3hab, my)", "1:18: error: this is not an edit descriptor"},
        {"do 10 i = 1, 2", "1:1: error: this DO has no statement labelled 10"},
        {"do i = 1, 2\nif (i > 1) then\nenddo", "2:1: error: this IF has no END IF"},
        {"else", "1:1: error: this ELSE belongs to no IF"},
        {"exit", "this EXIT is not within a DO loop"},
        {"a: do\nend do b", "2:8: error: B is not the name of the DO"},
        {"do i = 1, 2\ni = 3\nenddo", "2:1: error: I cannot be changed inside"},
        {"do i = 1, 2, 0\nenddo", "1:14: error: the step of a loop cannot be zero"},
        {"select case (i)\ncase (1:3)\ncase (2)\nend select", "3:7: error: another CASE"},
        {"real a(2, 2)\nx = a(1)", "2:5: error: A has 2 dimensions, but 1 subscript here"},
        {"real a(2)\nx = a", "2:5: error: the array A needs subscripts"},
        {"real a(2), b(3)\na = b", "2:5: error: this array has 3 elements"},
        {"x = 1\na(1) = 2", "2:1: error: A is not an array"},
        {"x = 1\nreal y", "2:1: error: REAL must come before the first executable"},
        {"implicit none\nx = 1\nprint *, x", "2:1: error: X has no type"},
        {"real x\ninteger x", "2:9: error: X already has a type"},
        {"real a(n)", "1:8: error: N cannot be in a bound"},
        {"real a(*)", "its size cannot be '*'"},
        {"parameter (n = 1)\nn = 2", "2:1: error: N is a PARAMETER"},
        {"parameter (n = m)", "1:16: error: a PARAMETER's value must be constant"},
        {"parameter (n = 1/0)", "division by zero"},
        {"parameter (n = 2**31)", "too large for INTEGER"},
        {"i = 3000000000", "1:5: error: this number is too large"},
        {"x = 1e39", "1:5: error: this number is too large for REAL"},
        {"x = 'a'", "1:5: error: cannot convert CHARACTER to REAL"},
        {"logical l\nl = l == l", "use .EQV."},
        {"x = sqrt(2)", "1:10: error: the argument X of the intrinsic SQRT cannot be INTEGER"},
        {"x = max(x, 1)", "the arguments of MAX must have one type"},
        {"x = f(1)\ncall f", "2:6: error: F has a type"},
        {"character s*2\nprint *, s(2:3)", "this substring lies outside"},
        {"real a(2)\ndata a /1.0/", "there are too few values for A"},
        {"real a(2)\ndata a(3) /1.0/", "this element lies outside A"},
        {"common x\ncommon /b/ x", "2:12: error: X already has a place in COMMON"},
        {"real a(2)\ncommon x\nequivalence (x, a(2))", "before the start of COMMON"},
        {"real a(2)\nequivalence (x, a(1)), (x, a(2))", "contradicts"},
        {"write (6, *, end=1) x\n1 stop", "1:14: error: END= is unknown or not supported in WRITE"},
        {"open (file='a')", "this statement needs one unit"},
        {"read (5, *) x + 1", "1:13: error: expected a variable"},
        {"subroutine s\nsubroutine t", "2:1: error: the unit that starts on line 1 has no END"},
        {"subroutine s\nend\nsubroutine s", "3:12: error: S is already defined on line 1"},
    };

    expect_faults(test, "case.f90", "\nend\n", faults, G_N_ELEMENTS(faults));
}

TEST(refusals_name_the_feature)
{
    static const Fault faults[] = {
        {"submodule (m) s", "1:1: error: submodules are not"},
        {"class(t) :: p", "1:1: error: polymorphic types"},
        {"real a[*]", "1:1: error: coarrays"},
        {"type t(k)\nend type", "1:1: error: parameterized types"},
        {"type t\ncontains\nprocedure f\nend type", "2:1: error: type-bound procedures"},
        {"real*16 q", "1:1: error: REAL of kind 16 is not supported"},
        {"call s(%val(1))", "1:8: error: %VAL"},
        {"subroutine s(a)\nreal a(..)", "2:8: error: assumed-rank arrays are not supported"},
        {"call co_sum(x)", "1:6: error: the intrinsic CO_SUM is not supported"},
        {"wait (10)", "1:1: error: WAIT statements are not supported"},
        {"stop 1, quiet=.true.", "STOP statements with QUIET= are not supported"},
        {"i = x%kind", "1:5: error: %KIND and %LEN are not supported"},
    };

    expect_faults(test, "case.f90", "\nend\n", faults, G_N_ELEMENTS(faults));
}

TEST(the_wrong_form_is_named_as_the_cause)
{
    static const Fault faults[] = {
        {"program p\nprint *, 1\nend", "1:1: error: in fixed form, columns 1 to 5"},
        {"      i = 1 + &\n      end", "--free-form"},
        {"\u00A0     end", "1:1: error: '\u00A0' is not one of Fortran's characters"},
        {"      i = (1                                                            )\n      end",
         "text after column 72 is ignored"},
        {"#define N 1\n      end", "1:1: error: this line is for the C preprocessor"},
        {"      i = 1\r      end\r", "carriage return"},
        {"c first\r      end\r\n", "1:8: error: lines end with a carriage return alone"},
        {"      i = 1\n", "has no END"},
    };

    expect_faults(test, "case.f", "", faults, G_N_ELEMENTS(faults));
}

TEST(in_a_fragment)
{
    static const Fault faults[] = {
        {"DO I = 1, N\nA(I) = A(I, 1)\nEND DO", "2:8: error: A has 1 dimension, but 2"},
        {"DO I = 1, N\nA(I) = B(I + D)\nEND DO", "2:10: error: this subscript of B is REAL"},
        {"A(I) = 2B(I)", "1:9: error: an operator is missing"},
        {"A[I] = 0", "subscripts go in parentheses"},
        {"X = Y^2", "a power is written **"},
        {"X += 1", "1:3: error: did not expect '+'"},
        {"ENDO", "this is not a Fortran statement; a loop ends with END DO"},
        {"DO I = 2. N\nEND DO", "with a comma between its bounds"},
        {"FOR I = 2 TO N", "a loop starts as in DO I = 1, N"},
        {"D0 I = 2, N", "with the letter O"},
        {"1O CONTINUE", "a label is made of digits only"},
        {"A(I) := 0", "with one ="},
        {"A(I) = A(2I)", "a product needs its *"},
        {"A(I) = A(I\u20131)", "1:11: error: '\u2013' is not one of Fortran's characters; write -"},
        {"IF (A(I) = 0) X = 1", "equality is written =="},
        {"IF A(I) > 0 THEN", "the condition goes in parentheses"},
        {"DO I = 1, N\nA(I) = 0", "1:1: error: this DO has no END DO"},
    };

    expect_faults(test, "case.loop", "", faults, G_N_ELEMENTS(faults));
}

TEST(several_are_reported_with_carets)
{
    expect_text("messages", parse_case(test, NULL, "a.f90", "x = 'é' + 1\n\tgoto 7\nend").messages,
                "a.f90:1:5: error: '+' cannot take CHARACTER and INTEGER\n"
                "x = 'é' + 1\n"
                "    ^~~~~~~\n"
                "a.f90:2:7: error: label 7 is not defined in this unit\n"
                "\tgoto 7\n"
                "\t     ^\n");
}
