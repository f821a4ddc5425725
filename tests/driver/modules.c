/* Modules over several files: given together, and compiled one at a time through module files. */
#include "tests/harness.h"

static const char kinds[] = "module kinds\n"
                            "  integer, parameter :: wp = kind(1d0), n = 1000\n"
                            "  character(*), parameter :: title = 'it''s \\'\n"
                            "end module\n";
static const char grid[] = "      MODULE GRID\n"
                           "      USE KINDS\n"
                           "      REAL(WP) :: X(N) = 1,\n"
                           "     &            STEP = 2\n"
                           "      INTERFACE SHIFT\n"
                           "        MODULE PROCEDURE SHIFT BY\n"
                           "      END INTERFACE\n"
                           "      CONTAINS\n"
                           "      SUBROUTINE SHIFT BY(D)\n"
                           "      SAME(Y) = Y\n"
                           "      REAL, OPTIONAL :: D\n"
                           "      DO 10 I = 1, N\n"
                           "   10 X(I) = X(I) + STEP\n"
                           "      IF (PRESENT(D)) X = X + D\n"
                           "      END SUBROUTINE\n"
                           "      END\n";
static const char program[] = "use grid\n"
                              "call shift\n"
                              "call shift(d=0.5)\n"
                              "print '(a, f7.1)', title, sum(x)\n"
                              "end\n";
static const char printed[] = "it's \\ 5500.0\n";

static void write_sources(void)
{
    write_file("kinds.f90", kinds);
    write_file("grid.f", grid);
    write_file("main.f90", program);
}

TEST(files_given_together_may_come_in_any_order)
{
    write_sources();
    write_file("user.c", "#include \"all.h\"\n"
                         "double last(void) { grid_shiftby(0); return grid_x[999]; }\n");
    expect_text("run", run_ok(test, "doall run main.f90 grid.f kinds.f90"), printed);
    expect_contains("deps", run_ok(test, "doall deps grid.f kinds.f90"), "SHIFTBY");
    expect_contains("the header",
                    run_ok(test, "doall translate grid.f kinds.f90 -o all.c --header all.h && "
                                 "cc -Wall -Wextra -Werror -c user.c && nm user.o"),
                    "U __grid_MOD_shiftby");
    expect_lacks("the folder", run_ok(test, "ls"), ".mod");

    /* The other compiler needs them in order, and must not meet doall's module files. */
    run_ok(test, "doall fc -fsyntax-only kinds.f90 && doall check main.f90 grid.f kinds.f90");
}

TEST(make_compiles_them_one_at_a_time)
{
    write_sources();
    write_file("Makefile", "FC = doall fc -J mod\n"
                           "main: main.o grid.o kinds.o; $(FC) $^ -o $@\n"
                           "main.o: main.f90 grid.o; $(FC) -c $<\n"
                           "grid.o: grid.f kinds.o; $(FC) -c $<\n"
                           "kinds.o: kinds.f90; $(FC) -c $<\n");
    expect_text("make", run_ok(test, "mkdir mod && make -s -j3 >&2 && ./main"), printed);

    /* One file holds all that its module needs. */
    expect_text("an installed module",
                run_ok(test, "mkdir include && cp mod/grid.mod include && "
                             "doall fc -I include main.f90 grid.o kinds.o && ./a.out"),
                printed);

    expect_contains("apply", run_ok(test, "doall apply -I mod grid.f --loop 12 reverse"),
                    "! In SHIFTBY, in place of the loop on line 12:\nDO I = 1000, 1, -1");

    const char *identity = "stat -c %i mod/grid.mod", *before = run_ok(test, "%s", identity);

    run_ok(test, "sed -i 's/+ STEP/- STEP/' grid.f && doall fc -J mod -c grid.f");
    expect_text("after a change of statements", run_ok(test, "%s", identity), before);
    run_ok(test, "sed -i 's/1000/10/' kinds.f90 && doall fc -J mod -c kinds.f90 grid.f");
    expect_contains("after a change in what it uses", read_file(test, "mod/grid.mod"), "N = 10\n");
}

TEST(a_module_file_that_cannot_be_used_says_what_to_do)
{
    static const char *const cases[][2] = {
        {"true", "there is no module KINDS among the files given, and no kinds.mod; give its"},
        {"gfortran -c kinds.f90", "kinds.mod was written by another compiler"},
        {"doall fc -c kinds.f90 && sed -i '1s/version .*/version 0/' kinds.mod",
         "another version of doall wrote it; rebuild the module KINDS"},
        {"doall fc -c kinds.f90 && sed -i '2,$d' kinds.mod", "kinds.mod is damaged"},
    };

    write_sources();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Outcome outcome = run(test, "%s && doall fc -c grid.f", cases[i][0]);

        expect(outcome.status == 1, "%s: status %d", cases[i][0], outcome.status);
        expect_contains(cases[i][0], outcome.err, "grid.f:2:11: error: ");
        expect_contains(cases[i][0], outcome.err, cases[i][1]);
    }
    expect_lacks("the folder", run_ok(test, "ls"), "grid.mod");
}

TEST(calls_are_summarized_through_shared_variables)
{
    write_file("a.f90", "module m\n"
                        "  real, private :: scale = 2, total\n"
                        "contains\n"
                        "  real function scaled(x)\n"
                        "    scaled = scale*x\n"
                        "  end function\n"
                        "  real function tallied(x)\n"
                        "    total = total/2 + sin(x*total)\n"
                        "    tallied = total\n"
                        "  end function\n"
                        "end module\n"
                        "subroutine s(a, n)\n"
                        "  use m\n"
                        "  real a(n)\n"
                        "  do i = 1, n\n"
                        "    a(i) = scaled(a(i)) + inner(i)\n"
                        "  end do\n"
                        "  do i = 1, n\n"
                        "    a(i) = tallied(a(i))\n"
                        "  end do\n"
                        "contains\n"
                        "  integer function inner(k)\n"
                        "    inner = k + n\n"
                        "  end function\n"
                        "end\n");
    expect_contains("a loop whose callees only read",
                    run_ok(test, "doall deps a.f90 --simd avx2 --loop 15 --format json"),
                    "\"vector\"");
    expect_contains("a loop whose callee keeps a total",
                    run_ok(test, "doall deps a.f90 --simd avx2 --loop 18 --format json"),
                    "\"variable\": \"TOTAL\"");
}
