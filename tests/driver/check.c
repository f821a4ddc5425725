/* `doall check`, and the directives that it suggests. */
#include "backend/check/compare.h"
#include "tests/harness.h"

#define CHECK "doall check --threads 1,2 "

/* The directive lies, so the translation differs. */
#define LYING_LOOP "!GCC$ IVDEP\nDO I = 1, N\nX(I) = X(IP(I))/W(I) + 1/W(I)\nEND DO\n"

static const char honest_routines[] =
    "SUBROUTINE AXPY(N, A, X, INCX, Y)\nDOUBLE PRECISION A, X(*), Y(1)\nIX = 1\n"
    "DO I = 1, N\nY(I) = Y(I) + A*X(IX)\nIX = IX + INCX\nEND DO\nEND\n"
    "COMPLEX FUNCTION TOTAL(HOW, N, Z)\nCHARACTER*(*) HOW\nCOMPLEX Z(N)\nTOTAL = 0\n"
    "IF (HOW /= 'SUM') STOP 3\nDO I = 1, N\nTOTAL = TOTAL + Z(I)\nEND DO\nEND\n"
    "SUBROUTINE SHARED\nCOMMON /B/ N, U(50)\nDO I = 1, N\nU(I) = U(I)/3\nEND DO\nEND\n"
    "SUBROUTINE SAVES(X)\nOPEN (9, FILE='kept')\nWRITE (9, *) X\nEND\n"
    "SUBROUTINE APPLY(F)\nCALL F\nEND\n"
    "SUBROUTINE LACKS(X)\nCALL ABSENT(X)\nEND\n";

TEST(routines_get_made_up_calls)
{
    write_file("case.f90", honest_routines);

    const char *report = run_ok(test, CHECK "--strict-fp case.f90");

    expect_contains("extents", report, "AXPY agrees in ");
    expect_contains("strings", report, "TOTAL agrees in 46 calls, of sizes up to 100003\n");
    expect_contains("fixed size", report, "SHARED agrees in 46 calls, of sizes up to 49\n");
    expect_contains("files", report, "SAVES is not checked: it may open a file");
    expect_contains("procedure", report, "APPLY is not checked: no value can be made up for F");
    expect_contains("missing", report, "it calls absent_, which is not among the files given");
    expect_contains("total", report, "Of 3 checked, 3 agree exactly, on 1 and 2 threads\n");
    expect_text("left behind", run_ok(test, "ls"), "case.f90\n");
}

TEST(a_difference_is_traced_to_its_loop_and_element)
{
    write_file("case.f90", "SUBROUTINE S\nCOMMON /B/ N, IP(99), X(99), W(99), Y(99)\n"
                           "DO I = 1, N\nY(I) = W(I)/3\nEND DO\nN = N - 1\n" LYING_LOOP
                           "N = N - 1\nDO I = 1, N\nW(I) = Y(I)/3\nEND DO\nEND\n");

    Outcome outcome = run(test, CHECK "case.f90");

    CU_ASSERT_EQUAL(outcome.status, 1);
    expect_contains("element", outcome.out, "  first    X(");
    expect_contains("loop", outcome.out, "  loop     case.f90:8: DO I = 1, N\n");
    expect_contains("cause", outcome.out, "  cause    running it in vectors");
    expect_contains("cure", outcome.out, "its directive may promise what is not so");
}

TEST(rounding_is_traced_to_its_transform_and_cured_by_the_directive)
{
    static const char nest[] = "%sDO I = 1, N\nDO J = 1, M\nS = S + A(I,J)\nEND DO\nEND DO\n";
    static const char command[] =
        "doall check --no-threads -ffp-contract=off --tolerance 0 case.f90";

    write_file("case.f90",
               arena_printf(test->arena, "SUBROUTINE T(N, M, A, S)\nREAL A(N,M)\n%sEND\n",
                            arena_printf(test->arena, nest, "")));

    const char *report = run(test, command).out;

    expect_contains("cause", report,
                    "  cause    the transform interchange, of the loop of line 3\n");
    expect_contains("cure", report, "!DOALL$ STRICT");
    run_ok(test, "sed -i '3i !DOALL$ STRICT' case.f90");
    expect_contains("cured", run_ok(test, "doall check --tolerance 0 case.f90"),
                    "1 agrees exactly");
}

TEST(fusion_is_not_blamed_for_the_rounding_of_a_sum)
{
    write_file("case.f90",
               "SUBROUTINE T(N, A, B, S)\nREAL A(N), B(N)\n"
               "DO I = 1, N\nA(I) = 1.0/I\nEND DO\nDO I = 1, N\nB(I) = A(I) + 1\nEND DO\n"
               "DO I = 1, N\nS = S + B(I)\nEND DO\nEND\n");
    expect_contains("fused", run_ok(test, "doall deps case.f90"), "(by fuse");
    expect_contains("cause", run(test, "doall check --no-threads --tolerance 0 case.f90").out,
                    "  cause    running it in vectors, by reduction\n");
}

TEST(a_program_is_compared_by_output_and_status)
{
    static const char start[] =
        "INTEGER IP(99)\nREAL X(99), W(99)\nINTEGER(8) CLOCK\nREAD *, N\n"
        "CALL SYSTEM_CLOCK(CLOCK)\nPRINT *, CLOCK\n"
        "DO I = 1, N\nIP(I) = MAX(I-1, 1)\nX(I) = 1\nW(I) = 2\nEND DO\nX(1) = 9\n";

    write_file("input", "99\n");
    write_file("good.f90", arena_printf(test->arena, "%sPRINT *, X(N)\nSTOP 4\nEND\n", start));
    write_file("bad.f90",
               arena_printf(test->arena,
                            "%s" LYING_LOOP "PRINT *, X(3)\nIF (X(3) < 2) STOP 5\nEND\n", start));
    expect_text(
        "good", run_ok(test, CHECK "--input input good.f90"),
        "The program agrees to within 0.0001, on 1 and 2 threads: it prints 2 lines, of which "
        "some change from run to run, and ends with status 4\n");

    Outcome outcome = run(test, CHECK "--input input bad.f90");

    CU_ASSERT_EQUAL(outcome.status, 1);
    expect_contains("status", outcome.out,
                    "the original ends with status 0, and the translation ends with status 5");
    expect_contains("line", outcome.out, "line 2 of the");
    expect_contains("loop", outcome.out, "bad.f90:14: DO I = 1, N");
}

TEST(a_fragment_is_checked_too)
{
    expect_contains(
        "fragment",
        run_ok(test, "echo 'DO J = 1, N; Y(J) = U(J)*Y(J-1) + V(J); END DO' | " CHECK "-"),
        "stdin agrees in 46 calls");
}

TEST(printed_numbers_are_compared_within_the_tolerance)
{
    static const struct {
        const char *first, *second;
        bool agree;
    } rows[] = {
        {"x = 1.00000", "x = 1.00005", true},
        {"x = 1.00000", "x = 1.00050", false},
        {"0.12", "0.13", true},
        {"0.12", "0.14", false},
        {"  0.000", " -0.000", true},
        {"1.0000D+10", "0.99999D+10", true},
        {"1.0000D+10", "1.0000D+11", false},
        {"0.100000+101", "0.999999E+99", false},
        {"0.100000+101", "0.999999+100", true},
        {"100000", "100001", false},
        {"1.50000-2.50000", "1.50001-2.50001", true},
        {"sum 1.0", "sun 1.0", false},
        {"1.0", "NaN", false},
        {"1.0\n2.0", "1.0", false},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const GString *first = g_string_append(arena_string(test->arena), rows[i].first);
        const GString *second = g_string_append(arena_string(test->arena), rows[i].second);
        const char *const sides[] = {"", ""};

        expect(!compare_output(test->arena, sides, first, second, NULL, (Tolerance){0}) ==
                   rows[i].agree,
               "%s and %s", rows[i].first, rows[i].second);
        CU_ASSERT(compare_output(test->arena, sides, first, second, NULL,
                                 (Tolerance){.exact = true}) != NULL);
    }
}

TEST(a_directive_restrains_one_loop)
{
    write_file("case.f",
               "      SUBROUTINE S(N, A, B, T)\n      REAL A(N,N), B(N)\n      DO J = 1, N\n"
               "CDOALL$ SERIAL\n        DO I = 1, N\n          A(I,J) = 0\n        END DO\n"
               "        DO I = 1, N\n          B(I) = B(I) + 1\n        END DO\n      END DO\n"
               "      DO I = 1, N  !doall$ strict\n        T = T + B(I)\n      END DO\n"
               "!DOALL$ SERIAL\n      B = 2*B\n      T = T + 1\n      DO I = 1, N\n        T = T + "
               "B(I)\n      END DO\n      END\n");
    write_file("slip.loop", "!DOALL$ SERAIL\nDO I = 1, N\nEND DO\n");

    const char *report = run_ok(test, "doall deps --simd avx2 --no-threads case.f");

    expect_contains("around", report,
                    "line 3, DO J = 1, N: serial\n      it holds a loop that !DOALL$ SERIAL");
    expect_contains("itself", report, "line 5, DO I = 1, N: serial\n        the directive");
    expect_contains("beside", report, "line 8, DO I = 1, N: vector");
    expect_contains("strict", report, "line 12, DO I = 1, N: serial\n      regrouping");
    expect_contains("array syntax", report, "2*B: serial\n      the directive");
    expect_contains("next", report, "line 18, DO I = 1, N: vector");
    expect_contains("slip", run(test, "doall deps slip.loop").err,
                    "1:2: error: doall's directives are");
}
