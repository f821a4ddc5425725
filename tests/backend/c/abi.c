/* Our objects and gfortran's link with each other, and C and C++ can call ours. */
#include "tests/harness.h"

TEST(parameter_blocks_are_laid_out_as_gfortrans)
{
    const char *source =
        quoted(test, project_path(test, "tests/backend/c/data/blocks/statements.f"));
    const char *library = quoted(test, project_path(test, "tests/backend/c/data/blocks/library.c"));

    run_ok(test,
           "cc -w -O1 -I%s -c %s && gfortran -c %s -o theirs.o && doall fc -O0 -c %s -o ours.o",
           quoted(test, test->project), library, source, source);

    const char *theirs = run_ok(test, "cc library.o theirs.o -o program && ./program");

    expect_contains("gfortran's OPEN", theirs, "sign=s15 asynchronous=s16 *io->newunit=102");
    expect_contains("gfortran's INQUIRE", theirs, "*io->size=304 stream=s24");
    expect_text("our blocks", run_ok(test, "cc library.o ours.o -o program && ./program"), theirs);
}

static const char callers[] = "      PROGRAM CALLER\n"
                              "      COMMON /SHARED/ K, D, TAG // BLANK\n"
                              "      DOUBLE PRECISION D\n"
                              "      CHARACTER TAG*3, LABEL*6\n"
                              "      COMPLEX TURN\n"
                              "      DOUBLE COMPLEX WIDEN\n"
                              "      LOGICAL*1 SAME\n"
                              "      EXTERNAL LABEL\n"
                              "      BLANK = 2\n"
                              "      WRITE (*, *) K, D, TAG, TURN((1., 2.)), WIDEN(3.)\n"
                              "      WRITE (*, *) LABEL('ab', 7, 'c'), SAME('x ', 'x')\n"
                              "      CALL CHOOSE('yes', *10, LABEL)\n"
                              "      WRITE (*, *) 'fell through'\n"
                              "   10 WRITE (*, *) BLANK\n"
                              "      END\n";

static const char callees[] = "      BLOCK DATA\n"
                              "      COMMON /SHARED/ K, D, TAG\n"
                              "      DOUBLE PRECISION D\n"
                              "      CHARACTER TAG*3\n"
                              "      DATA K, D, TAG /1, 2D0, 'tag'/\n"
                              "      END\n"
                              "      COMPLEX FUNCTION TURN(Z)\n"
                              "      COMPLEX Z\n"
                              "      TURN = Z*(0, 1)\n"
                              "      END\n"
                              "      DOUBLE COMPLEX FUNCTION WIDEN(X)\n"
                              "      WIDEN = DCMPLX(X, -X)\n"
                              "      END\n"
                              "      CHARACTER*(*) FUNCTION LABEL(A, N, B)\n"
                              "      CHARACTER*(*) A, B\n"
                              "      LABEL = A//CHAR(48 + N)//B\n"
                              "      END\n"
                              "      LOGICAL*1 FUNCTION SAME(A, B)\n"
                              "      CHARACTER*(*) A, B\n"
                              "      SAME = A .EQ. B\n"
                              "      END\n"
                              "      SUBROUTINE CHOOSE(NEW, *, F)\n"
                              "      CHARACTER F*6, NEW*(*)\n"
                              "      COMMON X\n"
                              "      X = X + LEN(NEW)\n"
                              "      IF (F(NEW, 1, '') .EQ. 'yes1') RETURN 1\n"
                              "      END\n";

TEST(either_side_may_be_gfortrans)
{
    write_file("callers.f", callers);
    write_file("callees.f", callees);

    const char *expected = gfortran_output(test, "callers.f callees.f");

    run_ok(test, "gfortran -w -c callers.f -o their_callers.o && gfortran -w -c callees.f -o "
                 "their_callees.o "
                 "&& doall fc -O0 -c callers.f callees.f");
    expect_text("our callers", run_ok(test, "gfortran callers.o their_callees.o -o p && ./p"),
                expected);
    expect_text("our callees", run_ok(test, "gfortran their_callers.o callees.o -o p && ./p"),
                expected);
}

TEST(the_header_serves_c_and_cpp)
{
    static const char *const compilers[] = {"gcc -x c -std=c11", "clang -x c", "clang++ -x c++",
                                            "g++ -x c++"};

    write_file("callees.f", callees);
    write_file("caller.c", "#include \"callees.h\"\n"
                           "#include <stdio.h>\n"
                           "int main(void)\n"
                           "{\n"
                           "    char text[6];\n"
                           "    const int n = 3;\n"
                           "    const float x = 4;\n"
                           "    complex_double z = widen_(&x);\n"
                           "    label_(text, sizeof text, \"ab\", &n, \"c\", 2, 1);\n"
                           "    printf(\"%.6s|%g %g\", text, shared_.d, ((double *)&z)[1]);\n"
                           "}\n");
    run_ok(test,
           "doall translate -O0 callees.f -o callees.c --header callees.h && cc -c callees.c");
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++)
        expect_text(compilers[i],
                    run_ok(test, "%s -Wall -Wextra -Werror caller.c -x none callees.o -o p && ./p",
                           compilers[i]),
                    "ab3c  |2 -4");
}
