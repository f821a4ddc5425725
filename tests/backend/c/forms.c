/* The C reads as a careful person would have written it. */
#include "backend/c/translate.h"
#include "tests/harness.h"

#include <string.h>

typedef struct {
    const char *statements; /* of SUBROUTINE S(N, X, Y) */
    const char *has, *lacks;
} Form;

static const char *translation(Test *test, const char *source, PlanOptions options, COptions c)
{
    const Program *program = parse_text(test, "case.f90", source);

    options.target = target_named("none");
    return c_translate(test->arena, diagnostics_new(test->arena),
                       plan_program(test->arena, program, &options), &c)
        ->text->str;
}

static void check_forms(Test *test, const Form *forms, size_t count, PlanOptions options)
{
    for (size_t i = 0; i < count; i++) {
        const char *source =
            arena_printf(test->arena, "SUBROUTINE S(N, X, Y)\n%s\nEND\n", forms[i].statements);
        const char *text = translation(test, source, options, (COptions){0});

        expect_contains(forms[i].statements, text, forms[i].has);
        if (forms[i].lacks)
            expect_lacks(forms[i].statements, text, forms[i].lacks);
    }
}

TEST(statements)
{
    static const Form forms[] = {
        {"REAL X(*)\nX(N + 1) = X(N) + X(3)", "x[*n] = x[*n - 1] + x[2];", "#define"},
        {"REAL X(*)\nX(9 - N) = X(N + 1 - M)", "x[8 - *n] = x[*n - m];", NULL},
        {"REAL X(0:N, -1:*)\nX(1, N) = 0", "#define X(i, j) x[(i) + ((j) + 1) * x_stride]", NULL},
        {"REAL X(N, N), Y(N, N)\nX(1, 2) = Y(2, 1)", "X(1, 2) = Y(2, 1);", "y_stride"},
        {"REAL X(*)\nDO I = 1, N\nX(I) = X(I)*Y\nEND DO",
         "for (int i = 1, i_last = *n; i <= i_last; i++) {\n        x[i - 1] *= *y;", NULL},
        {"REAL X(*)\nDO I = 1, N\nX(I) = Y\nEND DO", "s_(const int *n, float *x, const float *y)",
         NULL},
        {"REAL X(*)\nDO I = 1, 9\nY = Y*X(I) + N\nEND DO", "const float *x, float *y)", NULL},
        {"DO I = N, 1, -2\nCALL T(I)\nEND DO", "for (int i = *n; i >= 1; i -= 2)", "restrict"},
        {"DO I = 1, N\nCALL T(N)\nEND DO", "for (int i = 1, i_last = *n; i <= i_last; i++)", NULL},
        {"DO I = 1, 9\nEND DO\nN = I", "for (i = 1; i <= 9; i++)", NULL},
        {"PARAMETER (M = 9, PI = 3.14159)\nREAL W(M)\nCALL T(W, PI)",
         "enum { M = 9 };\n    float w[M] = {0};", "static"},
        {"DATA A, B /1, 2/\nB = A", "static const float a = 1.0f;\n    static float b = 2.0f;",
         NULL},
        {"X = (X + Y) - (Y - 0.1)", "*x = (*x + *y) - (*y - 0.1f);", "libgfortran"},
        {"CALL T(N - 1, 'ab')", "t_(&(int){*n - 1}, \"ab\", 2);", "gfortran"},
        {"CALL T(N)\nCALL T(X)", "void t_(void *);", "CALL_AS"},
        {"CHARACTER C*8\nIF (C(N:N) == '''') C(1:1) = '?'",
         "if (c[*n - 1] == '\\'') {\n        c[0] = '?';", "string_"},
        {"WRITE (6, 1) N, X\n1 FORMAT (I3, F6.1)", "    WRITE(6, format_1, INTEGER(*n), REAL(*x));",
         NULL},
        {"REAL X(N)\nREAD (9) (X(I), I = 2, N)", "READ(9, NULL, REALS(&x[1], *n - 1));", NULL},
        {"! Halve it.\nX = X/2", "    /* Halve it. */\n    *x /= 2.0f;", NULL},
        {"DOUBLE = 1\nDOUBLE_ = DOUBLE\nX = DOUBLE_", "double_2 = double_;", NULL},
        {"REAL W(99999)\nW(N) = W(N) + 1\nX = W(N)", "static float w[99999];", "allocate_local"},
        {"REAL W(N)\nCALL T(W)", "t_(w);\n    free_local(w);", NULL},
    };

    check_forms(test, forms, G_N_ELEMENTS(forms), (PlanOptions){.contract = true});
}

TEST(strict_rounding_assumes_nothing)
{
    static const Form forms[] = {
        {"COMPLEX X, Y\nX = X*Y", "*x = multiply_float(*x, *y);", "fp-contract=fast"},
        {"LOGICAL F\nIF (N > 0 .AND. F(X)) N = 0", "logical right = f_(x);", NULL},
    };

    check_forms(test, forms, G_N_ELEMENTS(forms), (PlanOptions){.strict_fp = true});
}

TEST(long_lines_are_folded)
{
    g_autoptr(GString) source = g_string_new("SUBROUTINE S(X)\nREAL X(*)\nX(1) = 0");

    for (int i = 0; i < 40; i++)
        g_string_append_printf(source, " &\n + MAX(X(%d), X(%d)*(X(1) - 2))", i + 2, i + 3);
    g_string_append(source, "\nEND\n");

    g_auto(GStrv) lines =
        g_strsplit(translation(test, source->str, (PlanOptions){0}, (COptions){0}), "\n", -1);

    CU_ASSERT(g_strv_length(lines) > 30);
    for (char **line = lines; *line; line++)
        expect(strlen(*line) <= 100, "too long: %s", *line);
}

TEST(line_directives_name_the_fortran)
{
    const char *text = translation(test, "SUBROUTINE S(X)\n\nX = 1\n\nX = 2\nEND\n",
                                   (PlanOptions){0}, (COptions){.line_directives = true});

    expect_contains("the first statement", text,
                    "#line 3 \"case.f90\"\n    *x = 1.0f;\n#line 5\n    *x = 2.0f;");
}
