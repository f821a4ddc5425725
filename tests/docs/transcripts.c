/* Runs the commands in the docs' `console` blocks, a page's in one folder and in order.
 *
 * After `$ ` stands a command, which `> ` continues. Each other line must be a line of what the
 * command prints, in the order given; blanks do not count, and `...` stands for any text. The
 * command must fail if and only if those lines show an error, a wrong answer or a difference.
 *
 * An indented line that starts with `doall` is an example, as are those of --help. It must succeed.
 */
#include "tests/harness.h"

#include <string.h>

static const char *line_pattern(const Test *test, const char *line)
{
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    GString *pattern = g_string_append(arena_string(test->arena), "^");

    for (char **word = words; *word; word++) {
        g_autofree char *escaped = g_regex_escape_string(*word, -1);

        if (**word)
            g_string_append_printf(pattern, " *%s", strcmp(*word, "...") == 0 ? ".*" : escaped);
    }
    return g_string_append(pattern, "$")->str;
}

/* Returns the first line that is not the command's. */
static char **check_command(const Test *test, char **line)
{
    const char *command = *line++ + 2;

    while (g_str_has_prefix(*line, "> "))
        command = arena_printf(test->arena, "%s\n%s", command, *line++ + 2);

    Outcome outcome = run(test, "{\n%s\n} 2>&1", command);
    g_auto(GStrv) printed = g_strsplit(outcome.out, "\n", -1);
    char **next = printed;
    bool fails = false;

    for (; !g_str_has_prefix(*line, "$ ") && !g_str_has_prefix(*line, "```"); line++) {
        const char *pattern = line_pattern(test, *line);

        while (*next && !g_regex_match_simple(pattern, *next, G_REGEX_RAW, 0))
            next++;
        expect(*next, "`%s` does not print\n%s\nin its place, but\n%s", command, *line,
               outcome.out);
        next = *next ? next + 1 : printed;
        fails |=
            strstr(*line, "error: ") || strstr(*line, "- Wrong") || strstr(*line, " differs, on ");
    }
    expect(outcome.status == fails, "`%s` ended with status %d:\n%s", command, outcome.status,
           outcome.out);
    return line;
}

/* The samples, and the files of their own that examples take a user to have. */
static void provide_files(const Test *test)
{
    run_ok(test, "cp -r %s .", quoted(test, project_path(test, "samples")));
    write_file("main.f", "      CALL SOLVE\n      END\n");
    write_file("solver.f", "      SUBROUTINE SOLVE\n      PRINT *, 1\n      END\n");
    write_file("run.0.prof", "# POINT TO POINT\nE\t0\t1\t80 bytes\t1 msgs sent\n");
    write_file("run.1.prof", "# POINT TO POINT\nE\t1\t0\t80 bytes\t1 msgs sent\n");
    write_file("hosts", "a\nb\nc\nd\n");
    write_file("grid.f90", "end\n");
    run_ok(test, "cp solver.f dgemm.f");
}

/* The program that examples time is emptied, or they would take long. */
static void run_example(const Test *test, const char *line)
{
    if (strstr(line, "bench samples/smooth.f"))
        write_file("samples/smooth.f", "      END\n");
    run_ok(test, "export OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive\n%s", line);
}

static void check_page(const Test *test, const char *page)
{
    g_auto(GStrv) lines = g_strsplit(read_file(test, project_path(test, page)), "\n", -1);
    bool in_block = false;

    provide_files(test);
    for (char **line = lines; *line;) {
        if (g_str_has_prefix(*line, "```"))
            in_block = strcmp(*line, "```console") == 0;
        expect(in_block || !g_str_has_prefix(*line + strspn(*line, " "), "$ "),
               "this command of %s is not run: %s", page, *line);
        if (!in_block && g_str_has_prefix(*line, "    doall "))
            run_example(test, *line);
        line = in_block && g_str_has_prefix(*line, "$ ") ? check_command(test, line) : line + 1;
    }
}

TEST(readme)
{
    check_page(test, "README.md");
}

TEST(commands)
{
    check_page(test, "docs/commands.md");
}

TEST(transforms)
{
    check_page(test, "docs/transforms.md");
}

TEST(help)
{
    g_auto(GStrv) examples =
        g_strsplit(run_ok(test, "doall --help | grep -E '^ +doall '"), "\n", -1);
    g_auto(GStrv) commands = g_strsplit(run_ok(test, "doall --complete ''"), "\n", -1);

    CU_ASSERT_EQUAL(g_strv_length(examples), g_strv_length(commands));
    provide_files(test);
    for (char **example = examples; **example; example++)
        run_example(test, *example);
}

TEST(course)
{
    check_page(test, "docs/course.md");
}

TEST(teaching)
{
    check_page(test, "docs/teaching.md");
}

TEST(reports)
{
    check_page(test, "docs/reports.md");
}

TEST(checking)
{
    check_page(test, "docs/checking.md");
}

TEST(machines)
{
    check_page(test, "docs/placement.md");
    check_page(test, "docs/pipeline.md");
    check_page(test, "docs/mapping.md");
}

TEST(distributed)
{
    check_page(test, "docs/distributed.md");
}
