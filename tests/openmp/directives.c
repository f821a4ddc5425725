/* The source's own OpenMP: the results are gfortran's, and what is not honoured is refused. */
#include "tests/harness.h"

static const char *with_openmp(const Test *test, const char *name)
{
    const char *path = project_path(test, arena_printf(test->arena, "tests/openmp/data/%s", name));

    return arena_printf(test->arena, "-fopenmp %s", quoted(test, path));
}

TEST(constructs_give_what_gfortran_does)
{
    const char *arguments = with_openmp(test, "constructs.f90");

    expect_text("constructs", doall_output(test, arguments, 4), gfortran_output(test, arguments));
}

TEST(fixed_form_sentinels_count_only_when_asked)
{
    const char *arguments = with_openmp(test, "fixed.f");

    expect_text("with", doall_output(test, arguments, 2), "        5057         103\n");
    expect_text("without",
                doall_output(test, arena_printf(test->arena, "%s -fno-openmp", arguments), 1),
                "        5051         103\n");
}

TEST(shared_loops_are_vectorized_and_not_threaded_again)
{
    write_file("s.f90", "SUBROUTINE S(N, A, B)\nREAL A(N,N), B(N,N)\n!$OMP PARALLEL DO\n"
                        "DO J = 1, N\nDO I = 1, N\nA(I,J) = 2*B(I,J)\nEND DO\nEND DO\nEND\n");

    const char *c = run_ok(test, "doall translate -fopenmp --simd avx2 s.f90");

    expect_contains("vectors", c, "_mm256_mul_ps");
    expect_contains("sharing", c, "#pragma omp for schedule(static)");
    expect_lacks("threads", c, "available_threads");
    expect_contains("report", run_ok(test, "doall deps -fopenmp --simd avx2 s.f90"),
                    "its OpenMP directive shares it out");
}

#define LOOP "DO I = 1, N\nA(I) = 0\nEND DO\n"

TEST(what_is_not_honoured_is_refused_by_name)
{
    static const char *const cases[][2] = {
        {"!$OMP TASK\nX = 1\n!$OMP END TASK", "3:7: error: the OpenMP directive TASK is not"},
        {"!$OMP TARGET TEAMS\nX = 1", "the OpenMP directive TARGET is not"},
        {"!$OMP DO LINEAR(K)\n" LOOP,
         "the clause LINEAR is not supported on the OpenMP directive DO"},
        {"!$OMP SINGLE\n!$OMP END SINGLE COPYPRIVATE(X)", "COPYPRIVATE is not supported"},
        {"!$OMP DO REDUCTION(F:X)\n" LOOP, "reductions other than"},
        {"!$OMP DO REDUCTION(IAND:X)\n" LOOP, "cannot take the type of X"},
        {"!$OMP DO SCHEDULE(FAST)\n" LOOP, "only these are supported here: static,"},
        {"!$OMP PARALLEL PRIVATE(A)\n!$OMP END PARALLEL", "whose size is not known"},
        {"!$OMP PARALLEL PRIVATE(X) SHARED(X)\n!$OMP END PARALLEL", "names X twice"},
        {"!$OMP PARALLEL COPYIN(X)\n!$OMP END PARALLEL", "X is not THREADPRIVATE"},
        {"!$OMP THREADPRIVATE(/C/)", "no COMMON block /C/"},
        {"!$OMP PARALLEL\nX = 1", "this PARALLEL has no END PARALLEL"},
        {"X = 1\n!$OMP END DO", "belongs to no open directive"},
        {"!$OMP PARALLEL\n!$OMP MASTER\n!$OMP END PARALLEL", "does not belong to the MASTER"},
        {"!$OMP PARALLEL\nIF (N > 0) THEN\n!$OMP END PARALLEL\nEND IF", "not in the same block"},
        {"!$OMP DO\nX = 1", "must be followed by a DO loop"},
        {"!$OMP DO\nDO X = 1, 2\nEND DO", "must be an INTEGER"},
        {"!$OMP DO COLLAPSE(2)\n" LOOP, "needs 2 DO loops"},
        {"!$OMP DO COLLAPSE(2)\nDO N = 1, 9\n" LOOP "END DO", "depend on one another"},
        {"!$OMP DO\nDO K = 1, 9\n!$OMP BARRIER\nEND DO", "BARRIER cannot stand within the DO"},
        {"!$OMP DO\nDO K = 1, 9\nEXIT\nEND DO", "enters or leaves"},
        {"!$OMP PARALLEL\nRETURN\n!$OMP END PARALLEL", "enters or leaves"},
        {"GOTO 1\n!$OMP CRITICAL\n1 X = 1\n!$OMP END CRITICAL", "enters or leaves"},
        {"!$OMP ATOMIC\nCALL T", "must be followed by an assignment"},
        {"!$OMP BARRIER\nREAL X", "among the executable statements"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("s.f90", arena_printf(test->arena, "SUBROUTINE S(N, A)\nREAL A(*)\n%s\nEND\n",
                                         cases[i][0]));

        Outcome outcome = run(test, "doall translate -fopenmp -O0 --simd none s.f90");

        expect(outcome.status == 1, "%s ended with %d", cases[i][0], outcome.status);
        expect_contains(cases[i][0], outcome.err, cases[i][1]);
    }
}
