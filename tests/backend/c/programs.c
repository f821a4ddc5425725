/* The programs in data/ print just what they print under gfortran, and their C draws no warning. */
#include "tests/harness.h"
#include "tests/machine.h"

#define STRICT_WARNINGS "-Wall -Wextra -Werror"

static const char *source_of(const Test *test, const char *name)
{
    return quoted(test,
                  project_path(test, arena_printf(test->arena, "tests/backend/c/data/%s.f", name)));
}

/* With no flags but these, the text has to carry its own semantics. */
static void check_program(Test *test, const char *name, const char *options)
{
    static const char *const compilers[] = {"gcc -O3 -march=native",
                                            "clang -O2 -march=native -std=c11"};
    const char *source = source_of(test, name), *expected = gfortran_output(test, source);

    run_ok(test, "doall translate -O0 %s %s -o program.c", options, source);
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        run_ok(test, "%s " STRICT_WARNINGS " program.c -lgfortran -lm -o program", compilers[i]);
        expect_text(arena_printf(test->arena, "%s under %s", name, compilers[i]),
                    run_ok(test, "./program"), expected);
    }
}

TEST(arithmetic_keeps_every_bit)
{
    check_program(test, "arithmetic", "--strict-fp");
}

TEST(data_of_every_kind)
{
    check_program(test, "strings", "");
    check_program(test, "storage", "");
    check_program(test, "oddities", "--strict-fp");
}

TEST(calls_and_branches)
{
    check_program(test, "calls", "");
    check_program(test, "control", "");
}

TEST(files_and_the_system)
{
    check_program(test, "files", "");
    check_program(test, "system", "");
}

/* On Arm, `char` is unsigned, multiply-add is always at hand, and structs are passed otherwise. */
TEST(on_arm)
{
    static const char *const names[] = {"strings", "files", "calls"};
    const Machine *machine = machine_for(test, "neon");

    for (size_t i = 0; machine && i < G_N_ELEMENTS(names); i++) {
        const char *source = source_of(test, names[i]);

        run_ok(test, "doall translate -O0 --strict-fp %s -o program.c", source);
        run_ok(test, "%s -O1 " STRICT_WARNINGS " program.c -l:libgfortran.so.5 -lm -o program",
               machine->cc);
        expect_text(names[i], run_ok(test, "%s ./program", machine->launcher),
                    gfortran_output(test, source));
    }
}
