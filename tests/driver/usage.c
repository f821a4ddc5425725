/* The command line: help, exit statuses, and what is refused by name. */
#include "tests/harness.h"

TEST(help_has_an_example_of_each_command)
{
    static const char *const commands[] = {"translate", "fc", "run", "bench", "deps", "apply"};
    const char *help = run_ok(test, "doall --help");

    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        const char *example = arena_printf(test->arena, "  doall %s ", commands[i]);

        expect_contains("--help", help, example);
        expect_contains(commands[i], run_ok(test, "doall %s --help", commands[i]), example);
    }
    expect_contains("--version", run_ok(test, "doall --version"), "doall 0.");
    expect_text("fc --version", run_ok(test, "doall fc --version"),
                run_ok(test, "doall --version"));
}

TEST(a_fault_has_its_status_and_its_cause)
{
    static const struct {
        const char *line;
        int status;
        const char *message;
    } cases[] = {
        {"doall", 2, "Usage"},
        {"doall vectorize good.f", 2, "no command 'vectorize'"},
        {"doall translate", 2, "no input file"},
        {"doall fc -c", 2, "no input file"},
        {"doall translate good.f -o", 2, "'-o' needs a value"},
        {"doall translate good.f --header", 2, "--header"},
        {"doall translate good.f --simd sse", 2, "not 'sse'"},
        {"doall translate good.f --fast", 2, "'--fast' is not supported"},
        {"doall deps good.f --format xml", 2, "no format 'xml'"},
        {"doall fc -c good.f -ff2c", 2, "'-ff2c' is not supported"},
        {"doall fc -c good.f -m32", 2, "'-m32' is not supported"},
        {"doall fc -c good.f -Ofastest", 2, "'-Ofastest' is not supported"},
        {"doall fc -c good.f -ffpe-trap=nan", 2, "invalid, denormal"},
        {"doall fc -c good.f -ffixed-line-length-5", 2, "7 or more"},
        {"doall fc -c good.f bad.f -o out", 2, "one source"},
        {"doall fc good.f -o ./good.f", 2, "would overwrite the input"},
        {"doall translate good.f --header good.f", 2, "would overwrite the input"},
        {"doall run good.f -o out", 2, "keeps no file"},
        {"doall bench good.f --runs 1", 2, "--runs"},
        {"doall bench good.f --confidence 95", 2, "--confidence"},
        {"doall bench good.f --runs 3 --trim 0.4", 2, "--trim"},
        {"doall bench good.f --threads 1,many", 2, "--threads"},
        {"doall place good.f --size -1", 2, "--size must lie between 0 and 10000"},
        {"doall place good.f --block 0", 2, "--block must be at least 1"},
        {"doall trace good.f --order up", 2,
         "--order is all, sequential, vector or scan, not 'up'"},
        {"doall translate absent.f -o out", 1, "cannot read 'absent.f'"},
        {"doall translate . -o out", 1, "cannot read '.'"},
        {"doall translate good.f -o absent/out", 1, "cannot write 'absent/out'"},
        {"doall translate good.f > /dev/full", 1, "cannot write"},
        {"doall translate bad.f -o out", 1, "bad.f:1:12: error: "},
        {"doall fc bad.f -o out", 1, "bad.f:1:12: error: "},
        {"doall fc -fsyntax-only bad.f", 1, "bad.f:1:12: error: "},
        {"doall fc -fopenmp threads.f -o out", 1,
         "threads.f:1:7: error: the OpenMP directive TASK"},
        {"doall fc routine.f -o out", 1, "no main program"},
        {"CC=absent-cc doall fc -c good.f -o out", 1, "cannot run 'absent-cc'"},
        {"TMPDIR=absent doall run good.f", 1, "cannot make a folder in 'absent'"},
    };

    write_file("good.f", "      END\n");
    write_file("bad.f", "      GOTO 10\n      END\n");
    write_file("threads.f", "C$OMP TASK\n      END\n");
    write_file("routine.f", "      SUBROUTINE S\n      END\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Outcome outcome = run(test, "%s", cases[i].line);

        expect(outcome.status == cases[i].status, "`%s` ended with status %d", cases[i].line,
               outcome.status);
        expect_contains(cases[i].line, outcome.err, cases[i].message);
    }
    expect_text("the folder", run_ok(test, "ls"), "bad.f\ngood.f\nroutine.f\nthreads.f\n");
    expect_text("good.f", read_file(test, "good.f"), "      END\n");
}
