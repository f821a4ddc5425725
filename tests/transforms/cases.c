/* Loops as test cases. */
#include "tests/transforms/cases.h"

#include <string.h>

#define ARGUMENTS "(N, I, J, K, M, INC, S, T, Q, W, A, B, C, D, Z, IP, G)"
#define DECLARATIONS                                                      \
    "REAL A(-60:260), B(-60:260), C(-60:260), D(-60:260), G(0:40,0:40)\n" \
    "COMPLEX W, Z(-60:260)\nINTEGER IP(-60:260)\nLOGICAL Q\n"

const char *case_routine(const Test *test, size_t number, const char *statements)
{
    return arena_printf(test->arena, "SUBROUTINE CASE%zu" ARGUMENTS "\n" DECLARATIONS "%s\nEND\n",
                        number, statements);
}

/* The data are small whole numbers, but for C, so that sums do not depend on their order. */
static const char *const runner =
    "SUBROUTINE RUN(NUMBER, CASE)\n" DECLARATIONS "INTEGER SIZES(9)\n"
    "DATA SIZES /-1, 0, 1, 2, 3, 4, 9, 38, 39/\n"
    "DO L = 1, 18\n"
    "N = SIZES((L + 1)/2); I = -5; J = 2; K = MOD(L, 5); M = N/2; INC = 1 + MOD(L, 2)\n"
    "S = 1; T = 2; Q = MOD(L, 2) == 0; W = (0.5, 0.75)\n"
    "DO L2 = -60, 260\n"
    "L3 = L2 + L + 60\n"
    "A(L2) = MOD(7*L3, 11) - 5; B(L2) = MOD(5*L3, 13) - 4; C(L2) = 1.0/(MOD(L3, 9) - 4.5)\n"
    "D(L2) = 1 - 2*MOD(L3/3, 2); IP(L2) = MOD(17*L3, 40) + 1; Z(L2) = CMPLX(C(L2), B(L2))\n"
    "END DO\n"
    "DO L2 = 0, 1680\nG(MOD(L2, 41), L2/41) = MOD(3*L2, 7) - 3\nEND DO\n"
    "CALL CASE" ARGUMENTS "\n"
    "WRITE (*, '(20I7)') NUMBER, N, I, J, K, M, MERGE(1, 0, Q), MIX(1, S), MIX(1, T), MIX(2, W), "
    "&\n"
    "MIX(321, A), MIX(321, B), MIX(321, C), MIX(321, D), MIX(642, Z), MIX(321, IP), MIX(1681, G)\n"
    "END DO\nEND\n"
    "FUNCTION MIX(N, WORDS)\nINTEGER WORDS(*)\nMIX = 0\n"
    "DO I = 1, N\n"
    "IF (WORDS(I) /= IBSET(0, 31)) MIX = MIX + MODULO(WORDS(I), 99991)\n"
    "MIX = MOD(31*MIX, 99991)\n"
    "END DO\nEND\n";

const char *cases_main_program(const Test *test, size_t count)
{
    GString *text = arena_string(test->arena);

    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "EXTERNAL CASE%zu\n", i);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "CALL RUN(%zu, CASE%zu)\n", i, i);
    g_string_append_printf(text, "END\n%s", runner);
    return text->str;
}

void expect_same_cases(const char *actual, const char *expected, const char *const *statements)
{
    g_auto(GStrv) got = g_strsplit(actual, "\n", -1);
    g_auto(GStrv) wanted = g_strsplit(expected, "\n", -1);
    gint64 reported = -1;

    CU_ASSERT(g_strv_length(wanted) > 1);
    CU_ASSERT_EQUAL(g_strv_length(got), g_strv_length(wanted));
    for (int i = 0; got[i] && wanted[i]; i++) {
        gint64 number = g_ascii_strtoll(wanted[i], NULL, 10);

        if (number != reported && !expect(strcmp(got[i], wanted[i]) == 0, "%s\ngives\n%s\nnot\n%s",
                                          statements[number], got[i], wanted[i]))
            reported = number;
    }
}
