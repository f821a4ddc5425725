/* What `doall apply` says of a refusal, of a forced transform, and of the graph. */
#include "tests/harness.h"

#define LOOP(body) "DO I = 2, N\n" body "\nEND DO\n"
#define NEST LOOP("DO J = 1, N\nA(I,J) = A(I-1,J+1) + 1\nEND DO")
#define CYCLE LOOP("A(I) = B(I-1) + 1\nB(I) = 2*A(I)")

static const struct {
    const char *transform, *source;
    const char *iterations; /* that show the dependence */
    const char *cell;       /* the first that changes */
} rows[] = {
    {"reverse", LOOP("A(I) = A(I-1) + 1"), "I = 2 writes A(2), and I = 3 then reads it", "A(3)"},
    {"reverse", LOOP("T = A(I) + I"), "I = 2 writes T, and I = 3 then overwrites it", "T"},
    {"reverse", LOOP("A(I+15) = A(I) + I"), "I = 2 writes A(17), and I = 17 then reads", "A(32)"},
    {"reorder", CYCLE, "I = 2 writes B(2), and I = 3 then reads it", "B(2)"},
    {"distribute", CYCLE, "I = 2 writes B(2), and I = 3 then reads it", "A(3)"},
    {"expand", LOOP("A(I) = T\nT = 10*I"), "I = 2 writes T, and I = 3 then reads it", "A(2)"},
    {"interchange", NEST, "(I = 2, J = 2) writes A(2,2), and (I = 3, J = 1) then", "A(3,1)"},
    {"interchange", LOOP("DO J = 1, N\nA(I) = 2*A(I-1) + J\nEND DO"),
     "(I = 2, J = 2) writes A(2), and (I = 3, J = 1) then", ""},
    {"tile=2", NEST, "(I = 2, J = 2) writes A(2,2), and (I = 3, J = 1) then", "A(3,2)"},
    {"jam", NEST, "(I = 2, J = 2) writes A(2,2), and (I = 3, J = 1) then", "A(3,1)"},
    {"fuse", LOOP("A(I) = 10*I") LOOP("B(I) = A(I+1)"), "I = 2 reads A(3), and I = 3 then", "B(2)"},
};

TEST(an_illegal_transform_is_shown_and_can_be_forced)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        write_file("case.loop", rows[i].source);

        const char *name = rows[i].transform;
        Outcome refused = run(test, "doall apply case.loop --loop 1 %s", name);
        Outcome forced = run(test, "doall apply case.loop --loop 1 %s --force -o out.loop", name);

        expect(refused.status == 1 && !*refused.out, "%s is not refused", name);
        expect_contains(name, refused.err, rows[i].iterations);
        expect_contains(name, refused.err, "--force");
        expect(forced.status == 0, "%s is not forced", name);
        expect_contains(
            name, forced.err,
            *rows[i].cell
                ? arena_printf(test->arena, "first value that changes is %s:", rows[i].cell)
                : "no value changed");
        run_ok(test, "doall deps out.loop");
    }
}

TEST(the_values_that_it_shows_are_those_of_a_real_run)
{
    write_file("case.f90",
               "INTEGER A(5)\nM = 0\nDO I = 1, 5\nIF (I == 1) M = 7\nIF (I == 5) M = 0\n"
               "A(I) = M + I\nEND DO\nPRINT '(I0)', A(2)\nEND\n");
    expect_contains("shown", run(test, "doall apply case.f90 reverse --force -o forced.f90").err,
                    "A(2): 9 in the source, and 2 now");
    expect_text("source", gfortran_output(test, "case.f90"), "9\n");
    expect_text("forced", gfortran_output(test, "forced.f90"), "2\n");
}

TEST(force_overrides_only_dependences)
{
    write_file("case.loop", LOOP("A(I) = 0"));

    Outcome outcome = run(test, "doall apply case.loop interchange --force");

    CU_ASSERT_EQUAL(outcome.status, 1);
    expect_contains("shape", outcome.err, "not a single DO loop");
    expect_text("legal", run(test, "doall apply case.loop reverse --force").err, "");
}

TEST(the_graph_is_given_before_and_after)
{
    write_file("case.loop", LOOP("U(I) = V(I-1)\nV(I) = W(I)"));
    expect_text("comments", run_ok(test, "doall apply case.loop reorder --graph"),
                "DO I = 2, N\n  V(I) = W(I)\n  U(I) = V(I-1)\nEND DO\n\n"
                "! Before:\n!   DO I = 2, N\n!     S1: U(I) = V(I-1)\n!     S2: V(I) = W(I)\n"
                "!   dependence  from  in  to      in  direction  distance  shares\n"
                "!   true        V(I)  S2  V(I-1)  S1  (<)        (1)       a value\n\n"
                "! After:\n!   DO I = 2, N\n!     S1: V(I) = W(I)\n!     S2: U(I) = V(I-1)\n"
                "!   dependence  from  in  to      in  direction  distance  shares\n"
                "!   true        V(I)  S1  V(I-1)  S2  (<)        (1)       a value\n");

    const char *picture = run_ok(test, "doall apply case.loop reorder --format svg");

    expect_contains("before", picture, ">S1: U(I) = V(I&#45;1)<");
    expect_contains("after", picture, ">S1: V(I) = W(I)<");
}
