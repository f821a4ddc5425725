/* Seeded random loops over randomly mapped arrays, against gfortran, to which the directives are
 * comments. MPI_FIRST_SEED and MPI_CASES choose others than the usual few. */
#include "tests/random/grammar.h"
#include "tests/ranks.h"

#include <stdlib.h>

static const char show[] = "SUBROUTINE SHOW%s(V, N)\n%s V(N)\nINTEGER(8) TOTAL\nTOTAL = 0\n"
                           "DO I = 1, N\nTOTAL = MOD(31*TOTAL + INT(V(I), 8), 1000003_8)\nEND DO\n"
                           "PRINT '(I8)', TOTAL\nEND\n";

static unsigned setting(const char *name, unsigned usual)
{
    return g_getenv(name) ? (unsigned)strtoul(g_getenv(name), NULL, 10) : usual;
}

static void check_cases(Test *test, const char *flags, unsigned first, unsigned count)
{
    const Grammar *grammar = grammar_read(
        test->arena, read_file(test, project_path(test, "tests/mpi/data/cases.grammar")));
    GString *text = arena_string(test->arena);

    for (unsigned seed = first; seed < first + count; seed++)
        g_string_append_printf(text, "CALL CASE%u\n", seed);
    g_string_append(text, "END\n");
    for (unsigned seed = first; seed < first + count; seed++)
        g_string_append(text, grammar_generate(grammar, "case", seed, false).text);
    g_string_replace(text, ";", "\n", 0);
    g_string_append_printf(text, show, "INTEGER", "INTEGER");
    g_string_append_printf(text, show, "DOUBLEPRECISION", "DOUBLE PRECISION");
    write_file("cases.f90", text->str);
    build_for_ranks(test, flags, "cases.f90", "");
    expect_on_ranks(test, "the random cases", 1, "", gfortran_output(test, "cases.f90"));
}

TEST(give_the_serial_results)
{
    if (has_mpi(test))
        check_cases(test, "-O0", setting("MPI_FIRST_SEED", 1), setting("MPI_CASES", 40));
}

TEST(give_them_in_vectors_too)
{
    if (has_mpi(test))
        check_cases(test, "", setting("MPI_FIRST_SEED", 1) + 100000, setting("MPI_CASES", 40) / 10);
}
