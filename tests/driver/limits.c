/* Past each limit of docs/limits.md comes one clear refusal, within 1 GB of memory. */
#include <string.h>

#include "tests/harness.h"

/* AddressSanitizer reserves terabytes of addresses, which is what the cap counts. */
#ifdef __SANITIZE_ADDRESS__
#define CAPPED ""
#else
#define CAPPED "ulimit -v 1048576; "
#endif

/* `text` again and again, with the number of the copy for each # and the one before it for @. */
static const char *copies(const Test *test, const char *text, int count)
{
    GString *all = arena_string(test->arena);

    for (int number = 1; number <= count; number++)
        for (const char *c = text; *c; c++)
            if (*c == '#' || *c == '@')
                g_string_append_printf(all, "%d", number - (*c == '@'));
            else
                g_string_append_c(all, *c);
    return all->str;
}

static void expect_refusal(const Test *test, const char *arguments, const char *message)
{
    Outcome outcome = run(test, CAPPED "doall translate %s", arguments);

    expect(outcome.status == 1 && !*outcome.out, "'%s' came with status %d", message,
           outcome.status);
    expect_contains(arguments, outcome.err, message);
}

/* The source is `before`, copies of `opening`, `middle`, copies of `closing`, and an END. */
typedef struct {
    const char *before, *opening, *middle, *closing;
    int count;
    const char *message;
} Excess;

static void write_excess(const Test *test, Excess excess)
{
    write_file("case.f90", arena_printf(test->arena, "%s%s%s%s\nend\n", excess.before,
                                        copies(test, excess.opening, excess.count), excess.middle,
                                        copies(test, excess.closing, excess.count)));
}

static void expect_refusals(const Test *test, const Excess *excesses, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        write_excess(test, excesses[i]);
        expect_refusal(test, "case.f90", excesses[i].message);
    }
}

TEST(statements_are_limited)
{
    static const Excess excesses[] = {
        {"x = ", "(", "1", ")", 50000, "nested too deeply"},
        {"x = x", "+x", "", "", 5001, "1:5: error: this expression is more than 5000 operations"},
        {"real z(n", "+n", ")", "", 100000, "more than 5000 operations deep"},
        {"x = a", "%b", "", "", 50000, "more than 5000 operations deep"},
        {"call p(x", ",x,x,x,x,x,x,x,x,x,x&\n", ")", "", 200001,
         "1:1: error: this statement has more than 4000000 characters"},
        {"f0(z) = z\n", "f#(z) = f@(z) + f@(-z)\n", "", "", 20, "more than 20000 operations"},
    };

    expect_refusals(test, excesses, G_N_ELEMENTS(excesses));
}

TEST(nests_are_limited)
{
    static const Excess excesses[] = {
        {"", "do\n", "", "end do\n", 20000, "2001:1: error: blocks and ELSE IFs nest more than"},
        {"if (x > 0) then\n", "else if (x > 1) then\n", "end if", "", 2001, "more than 2000 deep"},
        {"real a(9)\n", "where (a > 0)\n", "a = 1\n", "end where\n", 20000, "more than 200 deep"},
        {"real a(9)\nwhere (a > 0)\n", "elsewhere (a > 1)\n", "end where", "", 201, "200 deep"},
        {"real a(9)\n", "forall (i# = 1:2)\n", "a(i1) = 0\n", "end forall\n", 201,
         "more than 200 deep"},
        {"", "interface\nsubroutine p#\n", "", "end\nend interface\n", 201, "more than 200 deep"},
        {"type(t2000), pointer :: z\ntype t0\nreal v\nend type\n",
         "type t#\ntype(t@) c\nend type\n", "", "", 2000, "more than 1000 deep"},
    };

    expect_refusals(test, excesses, G_N_ELEMENTS(excesses));
}

TEST(chains_of_modules_are_limited)
{
    static const Excess excesses[] = {
        {"module m0\nend\n", "module m#\nuse m@\nend\n", "", "", 501, "more than 500 deep"},
        {"", "module m@\nuse m#\nend\n", "module m20000", "", 20000, "more than 500 deep"},
    };

    expect_refusals(test, excesses, G_N_ELEMENTS(excesses));
}

TEST(a_long_chain_of_calls_is_translated)
{
    write_excess(test,
                 (Excess){"subroutine p(a)\nreal a(99)\ndo i = 1, 99\ncall p0(a(i))\nend do\n",
                          "end\nsubroutine p@(x)\ncall p#(x)\n", "", "", 1500, NULL});
    expect_contains("the verdict", run_ok(test, CAPPED "doall deps case.f90"), "serial");
}

TEST(loops_too_large_to_plan_are_still_translated)
{
    static const Excess excesses[] = {
        {"", "real a#(9)\n", "do 1 i = 1, n\n1 x = 0", "+a#(i)", 4001,
         "over 4000 references to arrays"},
        {"real a(9)\ndo i = 1, n\nif (x > 0) then\n", "else if (x > #) then\na(i) = #\n",
         "end if\nend do", "", 101, "nest more than 100 deep"},
        {"real a(9)\n", "do i# = 1, n\n", "a(i1) = 0\n", "end do\n", 13, "over 12 loops deep"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(excesses); i++) {
        write_excess(test, excesses[i]);
        run_ok(test, CAPPED "doall translate case.f90");
        expect_contains("the verdict", run_ok(test, CAPPED "doall deps case.f90"),
                        excesses[i].message);
    }
}

TEST(strings_are_limited)
{
    static const char message[] = "at most 16777216 characters";
    static const Excess excesses[] = {
        {"character(*), parameter :: c = repeat('ab', 1000000000)", "", "", "", 0, message},
        {"character(2000000000) :: c = 'a'", "", "", "", 0, message},
        {"character(*), parameter :: c0 = 'a'\n", "character(*), parameter :: c# = c@ // c@\n", "",
         "", 40, message},
    };

    expect_refusals(test, excesses, G_N_ELEMENTS(excesses));
}

TEST(array_constants_are_limited)
{
    write_file("case.f90", "real, parameter :: z(1000000000) = [(i, i = 1, 1000000000)]\nend\n");
    expect_refusal(test, "case.f90", "at most 524288 steps");
}

TEST(data_is_limited_but_for_repeat_counts)
{
    write_file("runs.f90", "real z(20000000)\ndata z(1:20000000:2) /10000000*1.0/\nend\n");
    expect_refusal(test, "runs.f90", "Z is given more than 2097152 separate initial values");
    write_file("trips.f90", "real z(2)\ndata ((z(i), i = 1, 0), j = 1, 2000000000) /1.0/\nend\n");
    expect_refusal(test, "trips.f90", "at most 16777216 trips");
    write_file("repeat.f90", "real z(2000000000)\ndata z /2000000000*1.5/\nprint *, z(7)\nend\n");
    expect_contains("the C", run_ok(test, CAPPED "doall translate repeat.f90"), "1.5");
}

TEST(files_are_limited)
{
    static const char message[] = "past the limit of 64 MB";

    write_file("includer.f90", "include 'huge.f90'\nend\n");
    run_ok(test, "truncate -s 4G huge.f90 && ln huge.f90 huge.F90");
    expect_refusal(test, "huge.f90", message);
    expect_refusal(test, "huge.F90", message);
    expect_refusal(test, "includer.f90", message);
    expect_refusal(test, "- < /dev/zero", message);
    expect_contains("a response file", run(test, CAPPED "doall fc @huge.f90").err, message);
    write_file("user.f90", "use huge\nend\n");
    run_ok(test, "ln huge.f90 huge.mod");
    expect_refusal(test, "user.f90", message);
    write_file("line.h", copies(test, "abcdefghij", 10000));
    run_ok(test, "yes '#include \"line.h\"' | head -100000 >endless.F90");
    expect_refusal(test, "endless.F90", message);
}

TEST(includes_are_limited)
{
    write_file("itself.f90", "include 'itself.f90'\n");
    expect_refusal(test, "itself.f90", "'itself.f90' includes itself");
    write_file("respelled.f90", "include './respelled.f90'\n");
    expect_refusal(test, "respelled.f90", "includes itself");
    for (int i = 0; i < 70; i++)
        write_file(arena_printf(test->arena, "%d.f90", i),
                   copies(test, arena_printf(test->arena, "include '%d.f90'\n", i + 1), 2));
    write_file("70.f90", "");
    expect_refusal(test, "0.f90", "INCLUDE files nest more than 64 deep");
    expect_refusal(test, "30.f90", "more than 100000 INCLUDE lines");
}

TEST(tests_for_overlap_are_limited)
{
    write_file("many.loop", arena_printf(test->arena, "DO I = 1, N\n%sEND DO\n",
                                         copies(test, "A#(I) = B#(I)\n", 40)));
    expect_contains("the verdict", run_ok(test, "doall deps many.loop"),
                    "more than 1024 pairs of its arrays");
}

static int occurrences(const char *text, const char *part)
{
    int count = 0;

    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

TEST(messages_are_limited)
{
    write_file("errors.f90", copies(test, "?\n", 1000000));
    const char *errors = run(test, CAPPED "doall translate errors.f90").err;

    CU_ASSERT_EQUAL(occurrences(errors, "error:"), 50);
    expect_contains("the errors", errors, "further errors are not shown");

    const char *line = arena_printf(test->arena, "%-72s+1\n", "      X = 1");

    write_file("warnings.f", arena_printf(test->arena, "%s      END\n", copies(test, line, 300)));
    Outcome outcome = run(test, "doall translate warnings.f");

    CU_ASSERT_EQUAL(outcome.status, 0);
    CU_ASSERT_EQUAL(occurrences(outcome.err, "warning:"), 200);
}

#ifndef __SANITIZE_ADDRESS__
TEST(running_out_of_memory_is_an_error)
{
    write_excess(test, (Excess){"", "x = 1\n", "", "", 1000000, NULL});
    Outcome outcome = run(test, "ulimit -v 150000; doall translate case.f90 -o case.c");

    CU_ASSERT_EQUAL(outcome.status, 1);
    expect_text("the message", outcome.err, "doall: error: out of memory\n");
    CU_ASSERT_EQUAL(run(test, "ulimit -v 150000; TMPDIR=. doall check case.f90").status, 1);
    expect_text("the folder", run_ok(test, "ls -A"), "case.f90\n");
}
#endif
