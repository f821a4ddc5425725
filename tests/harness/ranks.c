/* Ranks talk through shared memory alone, and yield the processor while they wait. */
#include "tests/ranks.h"

bool has_mpi(Test *test)
{
    bool found = run(test, "command -v mpicc && command -v mpirun").status == 0;

    if (!found)
        skip(test, "Open MPI is not installed");
    return found;
}

void build_for_ranks(const Test *test, const char *flags, const char *source, const char *c_sources)
{
    run_ok(test, "doall translate --mpi %s %s -o program.c --runtime .", flags,
           quoted(test, source));
    run_ok(test, "test -f doall_hpf.o || mpicc -Wall -Wextra -Werror -fopenmp -c doall_hpf.c");
    run_ok(test,
           "mpicc -Wall -Wextra -Werror -march=native -fopenmp -I. program.c %s doall_hpf.o -o "
           "program "
           "-Wl,--as-needed -lgfortran -lscalapack-openmpi -lmpi_mpifh -lm",
           c_sources);
}

Outcome run_on_ranks(const Test *test, int ranks, const char *rest)
{
    return run(
        test,
        "OMP_NUM_THREADS=1 timeout 100 mpirun --allow-run-as-root --oversubscribe --bind-to none "
        "--mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo --mca mpi_yield_when_idle "
        "1 "
        "-np %d ./program %s",
        ranks, rest);
}

void expect_on_ranks(const Test *test, const char *what, int fewest, const char *rest,
                     const char *expected)
{
    for (int ranks = fewest; ranks <= 4; ranks++) {
        const char *name = arena_printf(test->arena, "%s on %d ranks", what, ranks);
        Outcome ran = run_on_ranks(test, ranks, rest);

        if (!expect(ran.status == 0, "%s ended with status %d:\n%s", name, ran.status, ran.err) ||
            !expect_text(name, ran.out, expected))
            return;
    }
}
