/* Both source forms, as files are really saved, and statements that look like others. */
#include "frontend/print.h"
#include "tests/frontend/cases.h"

#include <glib/gstdio.h>

#define CARD(text) "      " text "\n"
#define END CARD("END")
#define TO_COLUMN_72 "                                                            "

typedef struct {
    const char *text, *part;
} Reading;

static void expect_readings(Test *test, const Dialect *dialect, const char *path,
                            const Reading *readings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        expect_contains(readings[i].text,
                        parsed_text(test, parse_case(test, dialect, path, readings[i].text)),
                        readings[i].part);
}

TEST(fixed_form)
{
    static const Reading readings[] = {
        {"\xEF\xBB\xBF      i = 1\r\n      end\r\n", "  I = 1\n"},
        {"      I = 1\n      END", "  I = 1\n"},
        {"      I = 1\n      END\n\032", "  I = 1\n"},
        {"      I = 12" TO_COLUMN_72 "CARD0010\n" END, "  I = 12\n"},
        {"      I = 12" TO_COLUMN_72 "+ J\n" END, "1:73: warning: this is ignored"},
        {"      I = 1\nC between\n\n     &2\n* and\n     !3\n" END, "  I = 123\n"},
        {"\tI = 1\n\t1 + J\n10\tGO TO 10\n\tEND\n", "  I = 1 + J\n"},
        {"     0I = 1; J = 2 ! two\n" END, "  I = 1\n  ! two\n  J = 2\n"},
        {"      PRINT *, 'caf\xE9 ! ; \xC3\xA9'\n" END, "'caf\xE9 ! ; \xC3\xA9'"},
        {"      PRINT *, LEN('A\n     &B')\n" END,
         "LEN('A                                                   B')"},
        {"      PRINT *,                                                      'AB'\n     "
         "&'C'\n" END,
         "'AB''C'"},
        {"C Gr\xFC\xDF\n      I = 1\n" END, "! Gr\xFC\xDF\n"},
        {"      G O T O 1 0\n      STOP\n 1 0  I = 1 000\n" END, "I = 1000\n"},
        {"# 7 \"a.F\"\n      I = )\n" END, "a.F:7:11: error"},
    };

    expect_readings(test, NULL, "case.f", readings, G_N_ELEMENTS(readings));
}

TEST(free_form)
{
    static const Reading readings[] = {
        {"i = 1 + & ! why\n\n! more\n  2*j\nend", "  I = 1 + 2*J\n"},
        {"lo&\n  &ng = 1; end", "  LONG = 1\n"},
        {"print *, 'a!&\n   & b&c'\nend", "'a! b&c'"},
        {"10 h = 1; 20 if (h > 0) stop; goto 20\nend", "H = 1.0"},
        {"if (i /= 1) then; i = 1; endif\nend", "IF (I /= 1) I = 1"},
    };

    expect_readings(test, NULL, "case.f90", readings, G_N_ELEMENTS(readings));
}

TEST(statements_that_look_like_others)
{
    static const Reading readings[] = {
        {CARD("DO 10 I = 1.5") END, "DO10I = 1.5"},
        {CARD("DO 10 E1 = 1, 5") "   10 X = E1\n" END, "DO E1 = 1.0, 5.0"},
        {CARD("DO 10 H = 1, 5") "   10 X = H\n" END, "DO H = 1.0, 5.0"},
        {CARD("DO WHILE = 1, 2") CARD("END DO") END, "DO WHILE = 1.0, 2.0"},
        {CARD("REAL*8 D1, H") END, "DOUBLE PRECISION D1\n  DOUBLE PRECISION H\n"},
        {CARD("REAL*4 HX") END, "REAL HX"},
        {CARD("REAL IF(2)") CARD("IF (1) = 2") CARD("IF (IF(1) .GT. 0) THEN = 1") END,
         "IF(1) = 2.0\n  IF (IF(1) > 0.0) THEN = 1.0"},
        {CARD("REAL FUNCTIONS(3)") END, "REAL FUNCTIONS(3)"},
        {CARD("INTEGER*2 FUNCTION S(N)") CARD("S = N") END, "FUNCTION S(N)\n  INTEGER*2 S"},
        {CARD("CHARACTER*(*) FUNCTION S()") CARD("S = 'A'") END, "CHARACTER*(*) S"},
        {CARD("IMPLICIT REAL(8) (A-C), CHARACTER*2 (S), LOGICAL (L)") CARD("A = 1")
             CARD("L = S .EQ. 'A'") END,
         "DOUBLE PRECISION A\n  LOGICAL L\n  CHARACTER*(2) S"},
        {CARD("INTEGER I = 1") END, "INTEGERI = 1"},
        {CARD("END = 1") CARD("END FILE 3") END, "END = 1.0\n  ENDFILE (UNIT=3)"},
        {CARD("I = 4HAAAA") END, "I = 1094795585"},
        {CARD("PRINT 10") "   10 FORMAT (1X3H)'(,'A' 'B')\n" END, "(1X')''(','A','B')"},
    };

    expect_readings(test, NULL, "case.f", readings, G_N_ELEMENTS(readings));
}

TEST(dialects)
{
    static const struct {
        Dialect dialect;
        Reading reading;
    } cases[] = {
        {{.fixed_line_length = 132}, {"      I = 12" TO_COLUMN_72 "34\n" END, "I = 1234"}},
        {{.fixed_line_length = -1}, {"      PRINT *, 'A\n     &B'\n" END, "'AB'"}},
        {{.form = FORM_FREE}, {"i = 1\nend", "I = 1"}},
        {{.default_real_8 = true}, {CARD("X = 0.1") END, "DOUBLE PRECISION X"}},
        {{.default_real_8 = true}, {CARD("X = 1D0") END, "add -fdefault-double-8"}},
        {{.default_real_8 = true, .default_double_8 = true}, {CARD("X = DSQRT(Y)") END, "SQRT(Y)"}},
        {{.default_integer_8 = true}, {CARD("I = 5000000000") END, "INTEGER*8 I"}},
        {{.no_automatic = true}, {CARD("SUBROUTINE S(N)") CARD("I = N") END, "  SAVE I\n  I = N"}},
        {{.no_range_check = true}, {CARD("I = 4294967295") END, "I = -1"}},
        {{.d_lines_as_code = true}, {"D     I = 1\n" END, "\n  I = 1"}},
        {{.d_lines_as_comments = true}, {"d     I = 1\n" END, "! I = 1"}},
        {{0}, {"D     I = 1\n" END, "a D line needs"}},
        {{.implicit_none = true}, {CARD("I = 1") END, "I has no type"}},
        {{.backslash = true}, {CARD("PRINT *, 'A\\\\B'") END, "'A\\B'"}},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_readings(test, &cases[i].dialect, "case.f", &cases[i].reading, 1);
}

TEST(include)
{
    static const Reading readings[] = {
        {CARD("INCLUDE 'my sizes.h'") CARD("I = N") END, "PARAMETER (N = 3)"},
        {CARD("INCLUDE 'far.h'") END, "REAL FAR"},
        {CARD("INCLUDE 'none.h'") END, "case.f:1:15: error: cannot find the INCLUDE file 'none.h'"},
        {CARD("INCLUDE 'ring.h'") END, "other.h:1:15: error: 'ring.h' includes itself"},
        {CARD("INCLUDE 'wrong.h'") END, "wrong.h:2:11: error"},
    };

    g_mkdir("folder", 0700);
    write_file("my sizes.h", CARD("PARAMETER (N = 3)"));
    write_file("folder/far.h", CARD("INCLUDE 'near.h'"));
    write_file("folder/near.h", "      REAL FAR");
    write_file("ring.h", CARD("INCLUDE 'other.h'"));
    write_file("other.h", CARD("INCLUDE 'ring.h'"));
    write_file("wrong.h", "C\n" CARD("I = )"));
    expect_readings(test, &(Dialect){.include_paths = (const char *[]){"folder", NULL}}, "case.f",
                    readings, G_N_ELEMENTS(readings));
}

TEST(a_directive_marks_the_next_loop_only)
{
    static const char *const directives[] = {"CDIR$ IVDEP", "!GCC$ ivdep", "!HPF$ INDEPENDENT"};

    for (size_t i = 0; i < G_N_ELEMENTS(directives); i++) {
        const char *text =
            arena_printf(test->arena, CARD("K = 0") "%s\n%s%s" END, directives[i],
                         CARD("DO I = 1, 2") CARD("END DO"), CARD("DO I = 1, 2") CARD("END DO"));
        const Unit *unit = parse_text(test, "case.f", text)->units->pdata[0];

        CU_ASSERT_TRUE(unit->body.items[1]->loop.independent);
        CU_ASSERT_FALSE(unit->body.items[2]->loop.independent);
    }
}
