/* The textbook loops in samples/: each gets its cure, becomes vector code, and computes what
 * gfortran's does. */
#include <jansson.h>
#include <string.h>

#include "tests/harness.h"

static const struct {
    const char *name;
    const char *cure; /* of the innermost loop; NULL if it needs none */
    bool scalar_y;
} samples[] = {
    {"shifts", NULL, false},
    {"nest", NULL, false},
    {"reorder", "reorder", false},
    {"expand", "expand", false},
    {"temporaries", "temporaries", false},
    {"cascade", "cascade", false},
    {"recurrence", "cyclic-reduction", false},
    {"horner", "cyclic-reduction", true},
};

static const char *sample_path(const Test *test, const char *name)
{
    return project_path(test, arena_printf(test->arena, "samples/%s.loop", name));
}

static bool holds_string(const json_t *array, const char *wanted)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (strcmp(json_string_value(json_array_get(array, i)), wanted) == 0)
            return true;
    return false;
}

TEST(each_is_cured_and_written_with_intrinsics)
{
    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        const char *name = samples[i].name, *path = quoted(test, sample_path(test, name));
        json_auto_t *report =
            json_loads(run_ok(test, "doall deps --simd avx2 --format json %s", path), 0, NULL);
        const json_t *unit = json_array_get(json_object_get(report, "units"), 0);
        const json_t *loops = json_object_get(unit, "loops");
        const json_t *inner = json_array_get(loops, json_array_size(loops) - 1);

        expect(holds_string(json_object_get(inner, "plan"), "vector"), "%s is not vector", name);
        if (samples[i].cure)
            expect(holds_string(json_object_get(inner, "transforms"), samples[i].cure),
                   "%s does not get `%s`", name, samples[i].cure);
        expect_contains(name, run_ok(test, "doall translate --simd avx2 %s", path), "_mm256_");
    }
}

/* Whole numbers, and coefficients of 1 and -1, leave nothing to round in any order. */
static const char caller[] =
    "real u(0:2010), v(0:2010), w(0:2010), y(0:2010), g(2001, 2001)\n"
    "integer sizes(7)\n"
    "data sizes /0, 1, 7, 8, 33, 257, 2001/\n"
    "external %s\n"
    "%s"
    "end\n"
    "subroutine try(loop, n, u, v, w, y, g)\n"
    "real u(0:n+3), v(0:n+3), w(0:n+3), y(0:n+3), g(n, n)\n"
    "external loop\n"
    "t = 5\n"
    "do i = 0, n + 3\n"
    "  u(i) = 1 - 2*mod(i/3, 2)\n"
    "  v(i) = mod(i, 7) - 3\n"
    "  w(i) = mod(i, 5) - 2\n"
    "  y(i) = mod(i, 11) + 1\n"
    "end do\n"
    "do j = 1, n\n"
    "  do i = 1, n\n"
    "    g(i, j) = mod(i + 2*j, 3)\n"
    "  end do\n"
    "end do\n"
    "call loop(n, u, v, w, y, g, t)\n"
    "print *, n, nint(t), (nint(u(i)), nint(v(i)), nint(y(i)), i = 0, n + 3)\n"
    "end\n";

TEST(each_gives_gfortrans_answer)
{
    GString *names = arena_string(test->arena), *calls = arena_string(test->arena);
    GString *routines = arena_string(test->arena);

    for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
        const char *name = samples[i].name;

        g_string_append_printf(names, "%s%s", i ? ", " : "", name);
        g_string_append_printf(
            calls, "do k = 1, 7\ncall try(%s, sizes(k), u, v, w, y, g)\nend do\n", name);
        g_string_append_printf(routines,
                               "subroutine %s(n, u, v, w, y, g, t)\n"
                               "real u(0:n+3), v(0:n+3), w(0:n+3), y%s, g(n, n)\n%send\n",
                               name, samples[i].scalar_y ? "" : "(0:n+3)",
                               read_file(test, sample_path(test, name)));
    }
    write_file("caller.f90", arena_printf(test->arena, caller, names->str, calls->str));
    write_file("samples.f90", routines->str);
    run_ok(test, "gfortran -std=legacy -w -c caller.f90");
    expect_text("the samples' output", doall_output(test, "caller.o samples.f90", 3),
                gfortran_output(test, "caller.o samples.f90"));
}

TEST(the_demonstration_runs_to_its_speed_up)
{
    const char *shown = run_ok(test, "cd %s && scripts/demo doall --runs 2 --threads 1",
                               quoted(test, test->project));

    expect_contains("the demonstration", shown, "Y(J-1)");
    expect_contains("the demonstration", shown, "void recurrence_(");
    expect_contains("the demonstration", shown, "same output");
}
