/* Array syntax means what it means to gfortran, and becomes the loops that one would write. */
#include "tests/frontend/cases.h"

#include <string.h>

static void compare(Test *test, const char *name)
{
    const char *path = quoted(
        test, project_path(test, arena_printf(test->arena, "tests/frontend/data/array/%s", name)));

    expect_text(name, doall_output(test, arena_printf(test->arena, "-O0 --strict-fp %s", path), 1),
                gfortran_output(test, path));
}

TEST(assignments_read_all_before_they_store)
{
    compare(test, "assignment.f90");
}

TEST(transformational_intrinsics)
{
    compare(test, "intrinsics.f90");
}

TEST(constants_and_bounds_are_worked_out)
{
    compare(test, "constants.f90");
}

TEST(input_and_output)
{
    compare(test, "transfers.f90");
}

TEST(structures_pointers_and_optional_arguments)
{
    compare(test, "objects.f90");
}

static int occurrences(const char *text, const char *part)
{
    int count = 0;

    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

TEST(statements_take_no_more_than_they_need)
{
    static const struct {
        const char *statement, *has;
        int loops, temporaries;
    } cases[] = {
        {"a(2:n) = a(1:n-1)", "DO I1 = N, 2, -1", 1, 0},
        {"a(1:n-1) = a(2:n)", "A(I1) = A(I1+1)", 1, 0},
        {"a(k:n) = a(1:n-k+1)", "IF (", 2, 0},
        {"a(1:n:2) = a(2:n:2)", "A(2*I1-1) = A(2*I1)", 1, 0},
        {"a = a(n:1:-1)", "COPY", 2, 1},
        {"m(k+1:,k+1:) = spread(m(k+1:,k), 2, n-k)*spread(m(k,k+1:), 1, n-k)", "M(K,I2)", 2, 0},
        {"b = cshift(a, 1)", "B(N) = ", 1, 0},
        {"b = eoshift(a, -k)", "A(I1-K)", 3, 0},
        {"a = matmul(m, b)", "A(I1) = A(I1) + M(I1,I2)*B(I2)", 3, 0},
        {"a = sum(m, 2)", "A(I1) = A(I1) + M(I1,I2)", 3, 0},
        {"a = [(i*0.5, i = 1, n)]", "I1", 1, 0},
        {"a = a + b(1:3)", "DO I1 = 1, 3", 1, 0},
        {"v = f(a)", "= F(A(1:N))", 0, 0},
        {"v = f(v)", "RESULT", 1, 1},
        {"m = reshape(a, [n, k])", "A(I1+", 2, 0},
        {"where (a > 0)\na = -a\nb = a\nelsewhere\nb = 0\nend where", "ELSE", 1, 0},
        {"forall (i = 1:n, a(i) > 0) a(i) = 1/a(i)", "DO I = 1, N", 1, 0},
        {"forall (i = 1:n) m(i,:) = m(i,:)/sum(m(i,:))", "TOTAL", 3, 0},
        {"do concurrent (j = 1:n, i = 1:k)\nm(i,j) = 0\nend do", "DO I = 1, K\n      M(", 2, 0},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *source = arena_printf(
            test->arena,
            "subroutine s(n, k, a, b, m)\nintent(in) n\nreal a(n), b(n), m(n,n), v(n)\n"
            "interface\nfunction f(x)\nreal x(:), f(size(x))\nend\nend interface\n%s\nend",
            cases[i].statement);
        const char *text = parsed_text(test, parse_case(test, NULL, "case.f90", source));

        expect_contains(cases[i].statement, text, cases[i].has);
        expect(occurrences(text, "END DO") == cases[i].loops &&
                   occurrences(text, "DEALLOCATE") == cases[i].temporaries,
               "%s has too many loops or temporaries:\n%s", cases[i].statement, text);
    }
}

TEST(faults_are_named)
{
    static const Fault faults[] = {
        {"where (x > 0) a = 1", "2:8: error: the mask of a WHERE must be an array"},
        {"where (a > 0) x = 1", "2:15: error: within WHERE, this must be an array"},
        {"where (a > 0) m = 1", "2:15: error: this array has rank 2"},
        {"where (a > 0)\nelsewhere\nelsewhere\nend where",
         "4:1: error: this WHERE has had its last"},
        {"forall (x = 1:2) a(x) = 1", "2:9: error: the index X must be INTEGER"},
        {"forall (i = 1:2, i = 1:2) a(i) = 1", "2:18: error: I is an index already"},
        {"forall (i = 1:2, a > 0) a(i) = 1", "the mask of a FORALL must be a scalar"},
        {"forall (i = 2) a(i) = 1", "an index is written I = first:last"},
        {"do concurrent (i = 1:2)\nexit\nend do", "3:1: error: EXIT cannot leave a DO CONCURRENT"},
        {"a = [1.0, 2, 3]", "2:11: error: this value is INTEGER, but the first"},
        {"a = [1.0, 2.0]", "2:5: error: this array has 2 elements in dimension 1"},
        {"print *, ['a', 'bc']", "2:16: error: the strings of a constructor must have one length"},
        {"print *, [(repeat('a', count(a > i)), i = 1, 2)]",
         "2:10: error: the length of these strings is not known before the implied DO runs"},
        {"a = a(reshape([1, 2], [1, 2]))", "a vector subscript must have rank 1, not 2"},
        {"x = sum(m, 3)", "2:12: error: DIM must be from 1 to 2"},
        {"x = sum(x)", "the intrinsic SUM needs an array as ARRAY"},
        {"x = sum(m, 1)", "2:5: error: expected a scalar here"},
        {"x = sum(a, dimension=1)", "the intrinsic SUM has no argument DIMENSION"},
        {"a = matmul(m, a)", "the first factor has 2 columns, but the second has 3 rows"},
        {"m = reshape(a, [3, 2])", "this shape takes 6 elements, but SOURCE has only 3"},
        {"m = reshape(m, [3, 2], order=[1, 1])", "ORDER must hold each of the numbers from 1 to 2"},
        {"read *, i, a([i, 1])", "2:12: error: an array operation in this item uses what"},
        {"integer, parameter :: k(2) = [1, 2, 3]",
         "K has 2 elements in dimension 1, but this value has 3"},
        {"integer :: k(2) = [i, 2]", "an initial value must be constant"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        Fault fault = {arena_printf(test->arena, "real a(3), m(3, 2)\n%s", faults[i].text),
                       faults[i].message};

        expect_faults(test, "case.f90", "\nend\n", &fault, 1);
    }
}
