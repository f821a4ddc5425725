/* What becomes of files: odd names, outputs that are not plain files, failures and interrupts. */
#include <signal.h>

#include "tests/harness.h"

static const char hello[] = "      PRINT '(A)', 'hello'\n      END\n";

TEST(names_never_meet_a_shell)
{
    const char *name = "a b;$(touch x)'\".F", *word = quoted(test, name);

    write_file(name, hello);
    run_ok(test, "mkdir 't m p' && TMPDIR='t m p' doall fc %s -o 'c d'", word);
    expect_text("the program", run_ok(test, "'./c d'"), "hello\n");
    run_ok(test, "doall fc -c %s && rmdir 't m p'", word);
    expect_text("the folder", run_ok(test, "LC_ALL=C ls"),
                "a b;$(touch x)'\".F\na b;$(touch x)'\".o\nc d\n");
}

TEST(a_failure_leaves_the_old_output)
{
    write_file("bad.f", "      X = = 1\n      END\n");
    write_file("old", "old\n");
    CU_ASSERT_EQUAL(run(test, "doall translate bad.f -o old").status, 1);
    CU_ASSERT_EQUAL(run(test, "doall fc -c bad.f -o old").status, 1);
    write_file("hello.f", hello);
    expect_contains("the message on a full disk",
                    run(test, "trap '' XFSZ; ulimit -f 1; doall translate hello.f -o old").err,
                    "cannot write 'old'");
    expect_text("the output", read_file(test, "old"), "old\n");
    expect_text("the folder", run_ok(test, "ls"), "bad.f\nhello.f\nold\n");
}

TEST(links_and_pipes_are_written_through)
{
    write_file("hello.f", hello);
    write_file("target.c", "");
    const char *c = run_ok(test, "doall translate hello.f");

    run_ok(test, "ln -s target.c link.c && doall translate hello.f -o link.c && test -L link.c");
    expect_text("the link's target", read_file(test, "target.c"), c);
    expect_text("the pipe",
                run_ok(test, "mkfifo pipe; doall translate hello.f -o pipe & cat pipe; wait $!"),
                c);
    CU_ASSERT_EQUAL(run(test, "ln hello.f twin && doall translate hello.f -o twin").status, 2);
}

/* The stand-in compiler interrupts doall, and then waits to be ended in turn. */
TEST(an_interrupt_leaves_nothing_behind)
{
    write_file("hello.f", hello);
    write_file("compiler", "kill -TERM $PPID\nexec sleep 1000\n");
    Outcome outcome =
        run(test, "mkdir tmp && CC='sh compiler' TMPDIR=tmp doall run --simd avx2 hello.f");

    CU_ASSERT_EQUAL(outcome.status, 128 + SIGTERM);
    expect_text("the temporary folder", run_ok(test, "ls tmp"), "");
}

TEST(run_hands_over_arguments_input_and_status)
{
    write_file("echo.f", "      CHARACTER*8 WORD\n"
                         "      CALL GETARG(2, WORD)\n"
                         "      READ *, N\n"
                         "      PRINT '(A, I2)', WORD, N\n"
                         "      STOP 7\n"
                         "      END\n");
    Outcome outcome = run(test, "mkdir tmp && echo 5 | TMPDIR=tmp doall run echo.f -- -O0 '@a b'");

    CU_ASSERT_EQUAL(outcome.status, 7);
    expect_text("the output", outcome.out, "@a b     5\n");
    expect_text("the temporary folder", run_ok(test, "ls tmp"), "");
}

TEST(a_fragment_runs_on_made_up_values)
{
    write_file("sums.loop", "DO J = 1, N\n  K(J) = K(J-1) + J\nEND DO\n");
    write_file("gather.loop", "DO I = 1, N\n  A(K(I)) = 0\nEND DO\n");
    expect_text("the output", run_ok(test, "doall run - --size 3 < sums.loop | tr -s ' '"),
                " N = 3\n K = 4 6 1 3\n K becomes 4 5 7 10\n");
    expect_contains("the table", run_ok(test, "doall bench sums.loop --runs 2 --threads 1"),
                    "same output");
    expect_contains("the message", run(test, "doall run gather.loop").err, "a size for A;");
}

TEST(standard_input_is_a_fragment)
{
    expect_contains("the report",
                    run_ok(test, "printf 'DO I = 1, N\\nA(I) = A(I-2)\\nEND DO' | doall deps -"),
                    "A(I-2)");
}
