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
    run_ok(test, "cp %s ./-E.F && doall translate -- -E.F && rm ./-E.F", word);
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
                    run(test, "ulimit -f 1; doall translate hello.f -o old").err,
                    "cannot write 'old'");
    expect_text("the output", read_file(test, "old"), "old\n");
    expect_text("the folder", run_ok(test, "ls -A"), "bad.f\nhello.f\nold\n");
}

TEST(outputs_are_written_all_or_none)
{
    write_file("hello.f", hello);
    CU_ASSERT_EQUAL(run(test, "doall translate hello.f --header new.h -o absent/new.c").status, 1);
    CU_ASSERT_EQUAL(run(test, "doall translate hello.f --header new.h >/dev/full").status, 1);
    CU_ASSERT_EQUAL(
        run(test, "doall map --pattern ring --machine 4:1e9 --rankfile ranks -o absent/new").status,
        1);
    expect_text("the folder", run_ok(test, "ls -A"), "hello.f\n");
    expect_text(
        "a file's permissions",
        run_ok(test,
               "install -m 600 /dev/null own && doall translate hello.f -o own && stat -c %%a own"),
        "600\n");
}

TEST(no_output_replaces_what_is_read)
{
    static const char *const commands[] = {
        "translate includer.f -o kept",
        "translate includer.f --header ./kept",
        "fc -c includer.f -o kept",
        "deps header.F -o kept",
        "fc -E header.F -o kept",
        "translate - -o kept <kept",
        "translate @flags -o flags",
        "check includer.f --input flags -o flags",
        "bench includer.f --input flags -o flags",
        "translate user.f90 -o m.mod",
        "fc includer.f a.out",
    };

    write_file("kept", "      X = 1\n");
    write_file("includer.f", "      INCLUDE 'kept'\n      END\n");
    write_file("header.F", "#include \"kept\"\n      END\n");
    write_file("flags", "includer.f");
    write_file("a.out", "");
    write_file("m.f90", "module m\nend\n");
    write_file("user.f90", "use m\nend\n");

    const char *before = run_ok(test, "doall fc -fsyntax-only m.f90 && cksum *");

    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        expect_contains(commands[i], run(test, "doall %s", commands[i]).err,
                        "would overwrite the input");
    expect_contains("two names of one",
                    run(test, "doall translate includer.f -o new --header ./new").err,
                    "need two files");
    expect_text("the files", run_ok(test, "cksum *"), before);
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

    write_file("compiler", "echo half >hello.o\nkill -TERM $PPID\nexec sleep 1000\n");
    CU_ASSERT_EQUAL(run(test, "CC='sh compiler' doall fc -c --simd avx2 hello.f").status,
                    128 + SIGTERM);
    expect_text("the folder", run_ok(test, "ls -A"), "compiler\nhello.f\ntmp\n");
}

/* doall has made its folder by the time that it opens the pipe, and then waits for a source. */
TEST(an_interrupt_needs_no_child_to_take_effect)
{
    Outcome outcome = run(test, "mkdir tmp; mkfifo late.f; TMPDIR=tmp doall check late.f & "
                                "exec 3>late.f; kill $!; wait $!");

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

TEST(files_as_windows_saves_them)
{
    write_file("SUMS.LOOP", "\uFEFFDO J = 1, N\r\n  K(J) = K(J-1) + J\r\nEND DO\r\n");
    write_file("flags", "\uFEFF-O0\r\n--size 3\r\nSUMS.LOOP\r\n");
    expect_text("the output", run_ok(test, "doall run @flags | tr -s ' '"),
                " N = 3\n K = 4 6 1 3\n K becomes 4 5 7 10\n");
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
