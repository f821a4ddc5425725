/* --mpi as a user meets it: the report, the refusals, separate compilation and the graph. */
#include "tests/ranks.h"

#define ARRAYS                                                                     \
    "real a(100), b(100), c(100), p(50, 50), q(50, 50), w(100)\ninteger ix(100)\n" \
    "!HPF$ DISTRIBUTE (BLOCK) :: a, b, ix\n!HPF$ DISTRIBUTE c(CYCLIC)\n"           \
    "!HPF$ DISTRIBUTE (*, BLOCK) :: p, q\n"

TEST(the_report_names_each_message)
{
    static const char *const cases[][2] = {
        {"do i = 2, 99\na(i) = b(i-1) + b(i+1)\nend do", "before halo of B(I - 1:I + 1)"},
        {"a(1:50) = b(51:100)", "before shift of B("},
        {"p = transpose(q)", "before transpose of Q("},
        {"do j = 1, 50\np(:, j) = q(:, k)\nend do", "before broadcast of Q(1:50,K)"},
        {"do i = 1, 100\na(i) = b(ix(i))\nend do", "before gather of B(:)"},
        {"!HPF$ INDEPENDENT\ndo i = 1, 100\na(ix(i)) = b(i)\nend do", "after scatter of A(:)"},
        {"!HPF$ INDEPENDENT\ndo i = 1, 100\ns = sqrt(s + c(i))\na(ix(i)) = s\nend do",
         "because the I loop carries S"},
        {"a = b + 1", "`a = b + 1` is worked out where the elements of A lie"},
        {"s = sum(a*b)", "after reduction of"},
        {"do i = 2, 100\na(i) = b(i)*a(i-1) + 1\nend do", "during scan of A(I-1)"},
        {"do i = 2, 100\na(i) = sqrt(a(i-1))\nend do", "the ranks take turns"},
        {"do i = 2, 100\nc(i) = sqrt(c(i-1))\nend do",
         "every rank runs all of it because the I loop carries"},
        {"do i = 1, 100\nw(i) = a(i)\nend do\nprint *, w",
         "to every rank, since it is not distributed"},
        {"call unknown(a)", "UNKNOWN gets a part of a distributed array, or is not known"},
        {"print *, a(5)", "before element of A(5)"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("case.f90", arena_printf(test->arena, ARRAYS "%s\nend\n", cases[i][0]));
        expect_contains(cases[i][0],
                        run_ok(test, "doall deps -O0 --mpi case.f90 | tr -s ' \\n' ' '"),
                        cases[i][1]);
    }
    expect_contains("JSON", run_ok(test, "doall deps --mpi --format json case.f90"),
                    "\"kind\": \"element\"");
}

TEST(procedures_of_one_name_keep_their_own_messages)
{
    write_file("case.f90", "module m\ncontains\nsubroutine s\n" ARRAYS "print *, a(5)\nend\nend\n"
                           "module n\ncontains\nsubroutine s\nend\nend\n");
    expect_text("the notes of an element",
                run_ok(test, "doall deps --mpi --format json case.f90 | grep -c '\"element\"'"),
                "1\n");
}

TEST(a_copy_for_array_syntax_is_distributed_too)
{
    write_file("case.f90",
               "real a(9999)\n!HPF$ DISTRIBUTE a(BLOCK)\na = a(9999:1:-1)\nprint *, a(1)\nend\n");
    expect_lacks("the report", run_ok(test, "doall deps --mpi case.f90"), "every rank, since");
}

TEST(faults_in_directives_are_named_with_their_place)
{
    static const char *const cases[][2] = {
        {"!HPF$ DISTRIBUTE a(BLOK)", "2:20: error: expected BLOCK, BLOCK(SIZE), CYCLIC"},
        {"!HPF$ DISTRIBUTE a(BLOCK, *)", "A has rank 1, but the number of formats here is 2"},
        {"!HPF$ DISTRIBUTE a(CYCLIC(0))", "a block size must be positive"},
        {"!HPF$ DISTRIBUTE a(BLOCK) ONTO p", "no PROCESSORS directive declares P"},
        {"!HPF$ DISTRIBUTE x(BLOCK)", "X is not declared as an array or a template"},
        {"!HPF$ DISTRIBUTE a(BLOCK", "this '(' is never closed"},
        {"!HPF$ DISTRIBUTE a(BLOCK) &", "no directive line continues it"},
        {"!HPF$ DISTRIBUTE a(BLOCK)\n!HPF$ ALIGN a(i) WITH b(i)",
         "A is already distributed or aligned"},
        {"!HPF$ ALIGN a(i) WITH b(i*i)", "has the form M*I + N"},
        {"!HPF$ ALIGN a(i) WITH b(i)\n!HPF$ ALIGN b(i) WITH a(i)", "align B with itself"},
        {"!HPF$ REDISTRIBUTE a(BLOCK)", "A is not declared DYNAMIC"},
        {"!HPF$ INDEPENDENT\nx = 1", "INDEPENDENT must stand before a DO or a FORALL"},
        {"!HPF$ ON HOME(a(1))", "the HPF directive ON is not supported"},
        {"target a\n!HPF$ DISTRIBUTE a(BLOCK)", "not supported for POINTER and TARGET arrays"},
        {"common a\n!HPF$ DISTRIBUTE a(BLOCK)\nend\nsubroutine s\ncommon a(9)",
         "S must declare and distribute it alike"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("case.f90",
                   arena_printf(test->arena, "real a(9), b(9)\n%s\nend\n", cases[i][0]));

        Outcome outcome = run(test, "doall translate --mpi case.f90");

        CU_ASSERT_EQUAL(outcome.status, 1);
        expect_contains(cases[i][0], outcome.err, cases[i][1]);
        run_ok(test, "doall translate case.f90");
    }
}

TEST(directives_go_on_in_fixed_form)
{
    write_file("case.f", "      REAL A(9)\r\nCHPF$ DISTRIBUTE\r\nC between\r\n*HPF$+  "
                         "A(CYCLIC(2))\r\n      A(1) = 0\r\n      END");
    expect_contains("the C", run_ok(test, "doall translate --mpi case.f"), "HPF_CYCLIC(2)");
}

TEST(what_is_lacking_is_said)
{
    const char *ring = quoted(test, project_path(test, "samples/hpf/ring.f90"));

    expect_contains("no --mpi", run(test, "doall translate %s", ring).err,
                    "this program needs --mpi");
    expect_contains("no MPI", run(test, "MPICC=absent-mpicc doall fc --mpi %s", ring).err,
                    "install libopenmpi-dev");
    expect_contains("no ranks", run(test, "doall run --mpi --ranks 0 %s", ring).err, "at least 1");
    run_ok(test, "MPICC=absent-mpicc doall translate --mpi %s", ring);
}

/* Nothing changes B, so its edges go just once in the ten steps. */
TEST(a_module_is_compiled_apart_and_its_run_gives_a_graph)
{
    if (!has_mpi(test))
        return;
    write_file(
        "store.f90",
        "module store\nreal(8) a(0:31), b(0:31)\n!HPF$ DISTRIBUTE (BLOCK) :: a, b\ncontains\n"
        "subroutine add\na(1:30) = a(1:30) + b(0:29) + b(2:31)\nend subroutine\nend\n");
    write_file(
        "main.f90",
        "use store\na = 0\nb = 1\ndo i = 1, 10\ncall add\nend do\nprint '(f5.0)', sum(a)\nend\n");
    run_ok(test, "doall fc --mpi -O0 -c store.f90");
    expect_text("the sum",
                run_ok(test, "OMPI_MCA_mpi_yield_when_idle=1 doall run --mpi -O0 --ranks 3 --graph "
                             "ranks.graph main.f90 store.o"),
                " 600.\n");
    expect_contains("the graph", read_file(test, "ranks.graph"),
                    "\n3 2 001\n2 16\n1 16 3 16\n2 16\n");
    run_ok(test, "doall map ranks.graph --machine 2:1e9,2:1e10");
}
