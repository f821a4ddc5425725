/* The Fortran printer: what it prints is the same program to gfortran. */
#include "frontend/print.h"
#include "tests/harness.h"

static const char *printed(const Test *test, const char *path, const char *text)
{
    const Program *program = parse_text(test, path, text);
    GString *out = arena_string(test->arena);

    for (guint i = 0; i < program->units->len; i++)
        fortran_print_unit(out, program->units->pdata[i]);
    return out->str;
}

TEST(expressions_keep_their_order)
{
    static const char *const rows[] = {
        "X = A - (B - C)*(-D)\n",
        "X = A**(B**C) + (A + B)/N\n",
        "X = -A*Y(I+1,2*J) + 1E-10*0.1\n",
        "IF (.NOT. (A < B .OR. I /= J)) I = INT(X) + 1\n",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        expect_text(rows[i], printed(test, "row.loop", rows[i]), rows[i]);
}

TEST(programs_print_the_same)
{
    static const char *const programs[] = {"calls", "control", "storage", "strings"};

    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        const char *path =
            project_path(test, arena_printf(test->arena, "tests/backend/c/data/%s.f", programs[i]));

        write_file("printed.f90", printed(test, path, read_file(test, path)));
        expect_text(programs[i], gfortran_output(test, "printed.f90"),
                    gfortran_output(test, quoted(test, path)));
    }
}
