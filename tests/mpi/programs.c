/* Whole programs with HPF directives, on 1 to 4 ranks. */
#include "tests/ranks.h"

#include <string.h>

static const char *beside(const Test *test, const char *source, const char *extension)
{
    return arena_printf(test->arena, "%.*s.%s", (int)(strrchr(source, '.') - source), source,
                        extension);
}

TEST(conformance)
{
    GPtrArray *sources = project_files(test, "tests/conformance/data/hpf", ".f90");

    list_include_all(sources, project_files(test, "tests/conformance/data/hpf", ".f"));
    for (guint i = 0; i < sources->len && has_mpi(test); i++) {
        build_for_ranks(test, "", sources->pdata[i], "");
        expect_on_ranks(test, sources->pdata[i], 1, "",
                        read_file(test, beside(test, sources->pdata[i], "out")));
    }
}

static const char *sample(const Test *test, const char *name)
{
    return project_path(test, arena_printf(test->arena, "samples/hpf/%s", name));
}

static void check_sample(const Test *test, const char *name, const char *c_source,
                         const char *expected)
{
    build_for_ranks(test, "", sample(test, name), c_source);
    expect_on_ranks(test, name, 1, "", expected);
}

TEST(samples)
{
    GString *turned = arena_string(test->arena);

    if (!has_mpi(test))
        return;
    for (int j = 1; j <= 5; j++)
        for (int i = 1; i <= 7; i++)
            g_string_append_printf(turned, "%4d.%s", 10 * i + j, i == 7 ? "\n" : "");

    const char *energy = gfortran_output(test, quoted(test, sample(test, "nbody.f90")));

    check_sample(test, "jacobi.f90", "",
                 gfortran_output(test, quoted(test, sample(test, "jacobi.f90"))));
    check_sample(test, "nbody.f90", "", energy);
    check_sample(test, "ring.f90", quoted(test, sample(test, "ring.c")), energy);
    check_sample(test, "transpose.f", "", turned->str);
    check_sample(test, "solve.f90", "",
                 "info 0\nfirst pivots  50  49  48  47\nx   1.0000000  25.0000000  50.0000000\n");
}

TEST(statements_of_every_kind_run_once_and_in_order)
{
    const char *source = project_path(test, "tests/mpi/data/statements.f90");
    const char *input = arena_printf(test->arena, "< %s", quoted(test, beside(test, source, "in")));

    if (!has_mpi(test))
        return;
    build_for_ranks(test, "-O0", source, "");
    expect_on_ranks(
        test, "statements.f90", 3, input,
        run_ok(test, "gfortran -w %s -o serial && ./serial %s", quoted(test, source), input));
}

TEST(a_scan_that_fails_its_guard_is_still_right)
{
    const char *source = project_path(test, "tests/mpi/data/recurrences.f90");

    if (!has_mpi(test))
        return;
    build_for_ranks(test, "", source, "");
    expect_on_ranks(test, "recurrences.f90", 3, "", gfortran_output(test, quoted(test, source)));
}

TEST(the_local_library_describes_the_pieces)
{
    const char *source = project_path(test, "tests/mpi/data/local.f90");

    if (!has_mpi(test))
        return;
    build_for_ranks(test, "-O0", source, quoted(test, beside(test, source, "c")));
    expect_on_ranks(test, "local.f90", 3, "", read_file(test, beside(test, source, "out")));
}

/* The other ranks are waiting in the reduction when the last one stops. */
static const char stopping[] = "real a(8)\n"
                               "character how\n"
                               "!HPF$ DISTRIBUTE a(BLOCK)\n"
                               "interface\n"
                               "  extrinsic (hpf_local) subroutine quit(how)\n"
                               "    character how\n"
                               "  end\n"
                               "end interface\n"
                               "call getarg(1, how)\n"
                               "a = 1\n"
                               "if (how == 'a') stop 3\n"
                               "if (how == 'r') read (*, *) a\n"
                               "call quit(how)\n"
                               "print *, sum(a)\n"
                               "end\n"
                               "extrinsic (hpf_local) subroutine quit(how)\n"
                               "use hpf_local_library\n"
                               "character how\n"
                               "if (how == 'o' .and. my_processor() == 2) stop 5\n"
                               "end\n";

TEST(a_stop_or_an_error_on_one_rank_ends_them_all)
{
    static const struct {
        const char *how, *message;
        int status;
    } cases[] = {{"all", "STOP 3", 3}, {"one", "STOP 5", 5}, {"read", "End of file", 2}};

    if (!has_mpi(test))
        return;
    write_file("stop.f90", stopping);
    build_for_ranks(test, "-O0", "stop.f90", "");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Outcome ran =
            run_on_ranks(test, 3, arena_printf(test->arena, "%s < /dev/null", cases[i].how));
        const char *said = strstr(ran.err, cases[i].message);

        expect(ran.status == cases[i].status, "%s: status %d", cases[i].how, ran.status);
        expect(said && !strstr(said + 1, cases[i].message), "%s is not said once:\n%s",
               cases[i].message, ran.err);
        expect_text(cases[i].how, ran.out, "");
    }
}
