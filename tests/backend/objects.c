/* Derived types, pointers, allocatables and descriptors, from the source to the running program. */
#include "tests/frontend/cases.h"

/* Its C draws no warning, and it touches no memory that it should not and leaks none. */
static void check_program(Test *test, const char *name)
{
    const char *stem =
        project_path(test, arena_printf(test->arena, "tests/backend/data/objects/%s", name));

    run_ok(test,
           "doall translate %s.f90 -o program.c && cc -O0 -march=native -fopenmp -Wall -Wextra "
           "-Werror -fsanitize=address program.c -o program -lgfortran -lmvec -lm",
           quoted(test, stem));
    expect_text(
        name, run_ok(test, "ASAN_OPTIONS=allocator_may_return_null=1 OMP_NUM_THREADS=2 ./program"),
        read_file(test, arena_printf(test->arena, "%s.out", stem)));
}

TEST(structures)
{
    check_program(test, "structures");
}

TEST(pointers)
{
    check_program(test, "pointers");
}

TEST(allocatables)
{
    check_program(test, "allocatables");
}

TEST(strings)
{
    check_program(test, "strings");
}

static const char types[] = "type item\n"
                            "  sequence\n"
                            "  character(3) :: tag\n"
                            "  real(8), allocatable :: values(:)\n"
                            "  integer(2) :: count\n"
                            "end type\n";

static const char callers[] =
    "include 'types.inc'\n"
    "interface\n"
    "  subroutine change(a, b, p, it)\n"
    "    import\n"
    "    real :: a(0:, :)\n"
    "    integer, allocatable :: b(:)\n"
    "    real, pointer :: p(:)\n"
    "    type(item) :: it\n"
    "  end\n"
    "  function twice(a)\n"
    "    real :: a(:), twice(size(a))\n"
    "  end\n"
    "  function longer(s, list)\n"
    "    character(:), allocatable :: longer, s, list(:)\n"
    "  end\n"
    "  function second(p)\n"
    "    real, pointer :: p(:), second\n"
    "  end\n"
    "end interface\n"
    "real, target :: a(4, 3)\n"
    "real, pointer :: p(:)\n"
    "integer, allocatable :: b(:)\n"
    "type(item) :: it\n"
    "character(:), allocatable :: s, t, list(:)\n"
    "s = 'abc'\n"
    "t = longer(s, list)\n"
    "print *, s, t, list, len(list)\n"
    "a = reshape([(i, i = 1, 12)], shape(a))\n"
    "p(2:) => a(2, :)\n"
    "it = item('one', [1, 2], 3)\n"
    "call change(a(4:1:-2, 2:), b, p, it)\n"
    "a(1, :) = twice(a(3, :))\n"
    "print *, a, lbound(b), b, p, second(p), it%tag, it%values, it%count\n"
    "end\n";

static const char callees[] = "subroutine change(a, b, p, it)\n"
                              "  include 'types.inc'\n"
                              "  real :: a(0:, :)\n"
                              "  integer, allocatable :: b(:)\n"
                              "  real, pointer :: p(:), q(:)\n"
                              "  type(item) :: it\n"
                              "  a(1, :) = -a(0, :)\n"
                              "  allocate(b(-1:0), source=ubound(a))\n"
                              "  q => p(3:)\n"
                              "  p => q\n"
                              "  it%values = [it%values, 7d0]\n"
                              "  it%count = it%count + 1\n"
                              "end\n"
                              "function twice(a)\n"
                              "  real :: a(:), twice(size(a))\n"
                              "  twice = 2 * a\n"
                              "end\n"
                              "function longer(s, list)\n"
                              "  character(:), allocatable :: longer, s, list(:)\n"
                              "  allocate(character(len(s) - 1) :: list(2))\n"
                              "  list(:) = s\n"
                              "  longer = s // '+'\n"
                              "  s = s(2:2)\n"
                              "end\n"
                              "function second(p)\n"
                              "  real, pointer :: p(:), second\n"
                              "  second => p(2)\n"
                              "end\n";

TEST(descriptors_are_gfortrans)
{
    write_file("types.inc", types);
    write_file("callers.f90", callers);
    write_file("callees.f90", callees);
    run_ok(test,
           "gfortran -w -c callers.f90 callees.f90 && doall fc -O0 -c callers.f90 -o ours.o && "
           "doall fc -O0 -c callees.f90 -o ours_too.o");

    const char *expected = run_ok(test, "gfortran callers.o callees.o -o program && ./program");

    expect_text("our callers", run_ok(test, "gfortran ours.o callees.o -o program && ./program"),
                expected);
    expect_text("our callees",
                run_ok(test, "gfortran callers.o ours_too.o -o program && ./program"), expected);
}

TEST(a_failed_allocation_stops_the_program)
{
    write_file("twice.f90",
               "real, allocatable :: grid(:)\nallocate(grid(1))\nallocate(grid(2))\nend\n");
    Outcome outcome = run(test, "doall fc -O0 twice.f90 -o twice && ./twice");

    CU_ASSERT_EQUAL(outcome.status, 2);
    expect_contains("the message", outcome.err, "grid is already allocated");
}

TEST(the_c_has_the_sources_names)
{
    write_file("tile.f90", "subroutine scale(mesh, t, a)\n"
                           "  type tile\n"
                           "    real, allocatable :: density(:, :)\n"
                           "    integer :: n\n"
                           "  end type\n"
                           "  type(tile) :: mesh(3)\n"
                           "  integer :: t\n"
                           "  real :: a(:, :)\n"
                           "  do j = 1, mesh(t)%n\n"
                           "    mesh(t)%density(j, 2) = a(j, 1)\n"
                           "  end do\n"
                           "end\n");
    const char *text = run_ok(test, "doall translate tile.f90");

    expect_contains("the type", text,
                    "struct tile {\n    struct float_2d density;\n    int n;\n};");
    expect_contains("the plain loop", text, "AT2(mesh[*t - 1].density, j, 2) = A(j, 1);");
    expect_contains("the fast form", text, "float *restrict density");
}

TEST(faults)
{
    static const Fault faults[] = {
        {"type(none) x", "1:6: error: no derived type is named NONE"},
        {"type t\ntype(t) inner\nend type", "T cannot hold itself"},
        {"type t\nreal x, x\nend type", "T already has a component X"},
        {"subroutine s(n)\ntype t\nreal x(n)\nend type", "of a component must be constant"},
        {"type t\nreal x\nend type\ntype(t) p\np%y = 1",
         "5:1: error: the type T has no component Y"},
        {"type t\nreal x\nend type\ntype(t) p\np = 1", "cannot convert INTEGER to TYPE(T)"},
        {"type t\nreal x\nend type\ntype(t) p\np = t()", "X needs a value"},
        {"type t\nreal x\nend type\ntype(t) p\np = t(1, 2)", "T has only 1 component"},
        {"type t\nreal x(2)\nend type\ntype(t) p(2)\np%x = 1", "must be a scalar"},
        {"type t\nreal x(2)\nend type\ntype(t) p(2)\np%x(:) = 1", "only one part of a reference"},
        {"type t\nreal, pointer :: x\nend type\ntype(t) p\nprint *, p",
         "cannot be read or written whole"},
        {"module m\ntype t\nprivate\nreal x\nend type\nend\nuse m\ntype(t) p\np%x = 1",
         "X of T is PRIVATE to M"},
        {"x = y%z", "this is REAL, which has no components"},
        {"real a(:)", "A needs bounds"},
        {"real, pointer :: p(3)", "the bounds of a POINTER array are written ':'"},
        {"character(:) s", "only a POINTER or an ALLOCATABLE can have the length ':'"},
        {"real, pointer :: p\np => x", "must be a TARGET or a POINTER"},
        {"real, target :: x\np => x", "2:1: error: expected a POINTER"},
        {"real, pointer :: p\ninteger, target :: i\np => i",
         "a pointer to REAL cannot point to INTEGER"},
        {"real, pointer :: p(:)\nreal, target :: a(2, 2)\np => a", "its target has rank 2"},
        {"real, pointer :: p(:)\nreal, target :: a(2)\np => a([2, 1])", "a vector subscript"},
        {"real a(2)\nallocate(a(3))", "expected an ALLOCATABLE variable or a POINTER"},
        {"real, allocatable :: a(:, :)\nallocate(a(3))", "bounds for each of its 2 dimensions"},
        {"real, allocatable :: a(:)\nallocate(a, source=[1])", "this is INTEGER, but A is REAL"},
        {"character(:), allocatable :: s\nallocate(s)", "the length of S is deferred"},
        {"real, allocatable :: a(:)\ncommon a", "A cannot be in COMMON"},
        {"real a(2)\ncall s(a)\ncontains\nsubroutine s(b)\nreal, allocatable :: b(:)\nend "
         "subroutine",
         "the argument for B must be ALLOCATABLE too"},
    };

    expect_faults(test, "case.f90", "\nend\n", faults, G_N_ELEMENTS(faults));
}
