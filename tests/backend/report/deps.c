/* The reports of `doall deps`. */
#include "tests/harness.h"

#include <jansson.h>

TEST(the_text_shows_verdicts_and_a_table)
{
    write_file("two.loop", "DO I = 2, N\n  U(I) = V(I-1) + W(I)\n  V(I) = 2*W(I)\nEND DO\n"
                           "DO I = 1, N\n  A(IP(I)) = A(I)**2\nEND DO\n");

    const char *text = run_ok(test, "doall deps --simd avx2 --no-threads two.loop");

    expect_contains("cured", text,
                    "line 1, DO I = 2, N: vector (by reorder)\n"
                    "      once it is rewritten, every dependence runs forward\n");
    expect_contains("table", text,
                    "    dependence  from  line  to      line  direction  distance  shares\n"
                    "    true        V(I)  3     V(I-1)  2     (<)        (1)       a value\n");
    expect_contains("serial", text, "line 5, DO I = 1, N: serial");
    expect_contains("quotation", text, "6 |   A(IP(I)) = A(I)**2\n");
    expect_contains("caret", text, "^~~~");
    expect_contains("assumed", text, "output, assumed  A(IP(I))");
    expect_contains("summary", text, "2 loops: 1 in vectors, 0 on threads, 1 serial\n");
}

TEST(the_json_is_valid_whatever_the_encoding)
{
    const char *path = "caf\xe9 \"1\".loop", *file = NULL, *variable = NULL, *kind = NULL,
               *sink = NULL, *sign = NULL;
    int line = 0, column = 0, distance = 0, exact = 0;

    write_file(path, "DO I = 1, N\n  y(i) = y(i-2) + ICHAR('\xe9')\nEND DO\n");

    json_t *report =
        json_loads(run_ok(test, "doall deps --format json %s", quoted(test, path)), 0, NULL);

    CU_ASSERT_FATAL(
        json_unpack(report, "{s:[{s:s, s:[{s:s, s:s, s:b, s:{s:i, s:i, s:s}, s:[s], s:[i]}]}]}",
                    "units", "file", &file, "dependences", "kind", &kind, "variable", &variable,
                    "exact", &exact, "sink", "line", &line, "column", &column, "text", &sink,
                    "direction", &sign, "distance", &distance) == 0);
    expect_text("file", file, "caf\xef\xbf\xbd \"1\".loop");
    expect_text("dependence",
                arena_printf(test->arena, "%s %s %d %s at %d:%d %s %d", kind, variable, exact, sink,
                             line, column, sign, distance),
                "true Y 1 Y(I-2) at 2:10 < 2");
    json_decref(report);
}

static const char chain[] = "DO I = 2, N\n  A(I) = B(I-1)**2\n  B(I) = A(I)**2\nEND DO\n";

TEST(a_serial_loop_shows_its_cycle_and_two_iterations)
{
    write_file("chain.loop", chain);
    expect_contains(
        "cycle", run_ok(test, "doall deps --simd avx2 --no-threads chain.loop"),
        "      cycle    true dependence from B(I) to B(I-1), distance (1): a proven flow of "
        "values\n"
        "               3 |   B(I) = A(I)**2\n"
        "                 |   ^~~~\n"
        "               2 |   A(I) = B(I-1)**2\n"
        "                 |          ^~~~~~\n"
        "      then     true dependence from A(I) to A(I), distance (0): a proven flow of values\n"
        "               2 |   A(I) = B(I-1)**2\n"
        "                 |   ^~~~\n"
        "               3 |   B(I) = A(I)**2\n"
        "                 |          ^~~~\n"
        "      example  iteration I = 2 writes B(2), and I = 3 then reads it (with N = 3)\n");
}

/* Its true dependences, each as "source>sink" and a direction, with `!` if a value flows. */
static const char *flows_of(Test *test, const char *fragment)
{
    GString *text = arena_string(test->arena);
    json_t *dependences = NULL, *dependence = NULL;
    size_t index = 0;

    write_file("case.loop", fragment);

    json_t *report =
        json_loads(run_ok(test, "doall deps --kind true --format json case.loop"), 0, NULL);

    json_unpack(report, "{s:[{s:o}]}", "units", "dependences", &dependences);
    json_array_foreach(dependences, index, dependence)
    {
        const char *source = "", *sink = "", *direction = "";
        int flow = 0;

        json_unpack(dependence, "{s:{s:s}, s:{s:s}, s:[s], s:b}", "source", "text", &source, "sink",
                    "text", &sink, "direction", &direction, "flow", &flow);
        g_string_append_printf(text, "%s %s %s%s; ", source, direction, sink, flow ? "!" : "");
    }
    json_decref(report);
    return text->str;
}

TEST(a_flow_of_values_is_told_from_reuse)
{
    static const char *const cases[][2] = {
        {"T = A(I)\nB(I) = T", "T < T; T = T!; "},
        {"IF (A(I) > 0) T = A(I)\nB(I) = T", "T < T!; T = T!; "},
        {"U(I) = 1\nU(I-1) = 2\nB(I) = U(I-1)", "U(I) < U(I-1); U(I-1) = U(I-1)!; "},
        {"U(I) = 1\nIF (B(I) > 0) U(I-1) = 2\nB(I) = U(I-1)", "U(I) < U(I-1)!; U(I-1) = U(I-1)!; "},
        {"U(I) = 1\nU(I) = 2\nB(I) = U(I)", "U(I) = U(I); U(I) = U(I)!; "},
        {"DO J = 1, M\nW(J) = A(J,I)\nEND DO\nDO J = 1, M\nA(J,I) = W(M+1-J)\nEND DO",
         "W(J) < W(M+1-J); W(J) = W(M+1-J)!; "},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_text(
            cases[i][0],
            flows_of(test, arena_printf(test->arena, "DO I = 1, N\n%s\nEND DO\n", cases[i][0])),
            cases[i][1]);
}

TEST(filters_narrow_the_report)
{
    static const struct {
        const char *flags, *present, *absent;
    } cases[] = {
        {"--unit sweep", "SWEEP, in", "CHAIN, in"},
        {"--unit Sweep,CHAIN", "CHAIN, in", "SCATTER"},
        {"--serial", "line 4, DO I", ": vector"},
        {"--loop 23", "1 loop: 1 in vectors", "(<"},
        {"--kind anti", "anti  ", "\n    true"},
        {"--kind input --unit chain", "N  ", "\n    true"},
        {"--format json --unit chain", "\"CHAIN\"", "SWEEP"},
    };
    static const char *const mistakes[][2] = {
        {"--unit nowhere", "no unit NOWHERE"},
        {"--loop 5", "these lines have one: 4 "},
        {"--kind flow", "true, anti, output and input"},
        {"--by line", "statement or reference"},
    };
    const char *command =
        arena_printf(test->arena, "doall deps --simd avx2 --no-threads %s",
                     quoted(test, project_path(test, "tests/backend/report/data/serial.f90")));

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *text = run_ok(test, "%s %s", command, cases[i].flags);

        expect_contains(cases[i].flags, text, cases[i].present);
        expect_lacks(cases[i].flags, text, cases[i].absent);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        Outcome outcome = run(test, "%s %s", command, mistakes[i][0]);

        expect(outcome.status != 0 && !*outcome.out, "%s is accepted", mistakes[i][0]);
        expect_contains(mistakes[i][0], outcome.err, mistakes[i][1]);
    }
}

TEST(a_big_report_starts_with_a_summary)
{
    GString *source = arena_string(test->arena);

    for (int i = 0; i < 21; i++)
        g_string_append(source, chain);
    write_file("many.loop", source->str);
    CU_ASSERT(g_str_has_prefix(run_ok(test, "doall deps --no-threads many.loop"),
                               "21 loops: 0 in vectors, 0 on threads, 21 serial\n\n"
                               "  unit  loops  vector  threads  serial  file\n"
                               "  MANY  21     0       0        21      many.loop\n"));
}

TEST(only_a_terminal_gets_colour)
{
    static const char terminal[] =
        "TERM=xterm NO_COLOR=%s script -qec 'doall deps chain.loop%s' /dev/null";

    write_file("chain.loop", chain);
    expect_contains("terminal", run_ok(test, terminal, "", ""), "\033[1m");
    expect_lacks("refused", run_ok(test, terminal, "1", ""), "\033");
    expect_lacks("pipe", run_ok(test, terminal, "", " | cat"), "\033");
    expect_lacks("file", run_ok(test, terminal, "", " -o out && cat out"), "\033");
}

TEST(graphs_are_drawn_by_statement_or_by_reference)
{
    write_file("chain.loop", chain);
    write_file("odd.loop",
               "DO I = 1, N\n  IF (\"<\\N&amp;\xe9\" == 'x') K = K + 1\nEND DO\n"
               "DO I = 1, N\n  A(I) = ICHAR('\"') + ICHAR('\\') + LEN('&lt;')\nEND DO\n");

    const char *dot = run_ok(test, "doall deps --no-threads --format dot chain.loop");

    expect_contains("node", dot, "[label=\"2: A(I) = B(I-1)**2\"");
    expect_contains("edge", dot, "penwidth=2.4, label=<<font color=\"#b3261e\">&nbsp;true B (1)");
    expect_contains("reference", run_ok(test, "doall deps --format dot --by reference chain.loop"),
                    "[label=\"2: B(I-1)\"");
    expect_contains("text", run_ok(test, "doall deps --format svg odd.loop"),
                    "ICHAR(&#39;&quot;&#39;) + ICHAR(&#39;\\&#39;) + LEN(&#39;&amp;lt;&#39;)");
}

TEST(each_nest_of_a_picture_lies_below_the_last)
{
    write_file("two.loop", "DO I = 1, N\nA(I) = A(I-1)\nEND DO\nDO J = 1, N\nB(J) = 0\nEND DO\n");

    const char *svg = run_ok(test, "doall deps --format svg two.loop");

    expect(g_regex_match_simple(
               "\\A<svg .*<svg y=\"0pt\".*DO I = .*<svg y=\"[1-9]\\d+pt\".*DO J = ", svg,
               G_REGEX_DOTALL, 0),
           "the panels are not in order:\n%s", svg);
    run_ok(test, "doall deps --format dot two.loop | dot -Tsvg");
}

TEST(a_dense_picture_keeps_the_arrows_that_matter)
{
    GString *loop = g_string_append(arena_string(test->arena), "DO I = 1, N\n");

    for (int i = 0; i < 20; i++)
        g_string_append(loop, "T = SQRT(T)\n");
    write_file("dense.loop", g_string_append(loop, "END DO\n")->str);

    const char *svg = run_ok(test, "doall deps -O0 --format svg dense.loop | tee dense.svg");

    expect_contains("the title", svg, "only 250 of its 1200 arrows are drawn");
    expect_text("the arrows", run_ok(test, "grep -c 'class=\"edge' dense.svg"), "250\n");
    expect_text("the whole graph",
                run_ok(test, "doall deps -O0 --format dot dense.loop | grep -c dep-"), "1200\n");
}

TEST(long_arrows_are_thinned_out_sooner)
{
    GString *loop = g_string_append(arena_string(test->arena), "DO I = 1, N\n");

    for (int i = 0; i < 120; i++)
        g_string_append_printf(loop, "A%d(I) = 1\n", i);
    for (int i = 0; i < 120; i++)
        g_string_append_printf(loop, "B%d(I) = A%d(I)\n", i, i);
    write_file("long.loop", g_string_append(loop, "END DO\n")->str);
    expect_contains("the title", run_ok(test, "doall deps -O0 --format svg long.loop"),
                    "only 100 of its 120 arrows are drawn");
}

TEST(the_json_follows_its_schema)
{
    const char *data = quoted(test, project_path(test, "tests/backend/report/data"));

    run_ok(test, "doall deps --format json --no-threads %s/*.f90 %s/*.loop >report.json", data,
           quoted(test, project_path(test, "samples")));
    for (const char *const *part = (const char *[]){"\"iteration\"", "\"advice\"", "null", NULL};
         *part; part++)
        expect_contains("coverage", read_file(test, "report.json"), *part);
    run_ok(test, "jsonschema -i report.json %s",
           quoted(test, project_path(test, "docs/deps.schema.json")));
}

TEST(a_name_that_a_fragment_never_sets_is_pointed_out)
{
    write_file("slip.loop", "K = 3\nDO I = 2, N\n  A(I) = A(I-l) + A(N-I) + A(K)\nEND DO\n");

    const char *text = run_ok(test, "doall deps slip.loop");

    expect_contains("slip", text, "note: L stands in a subscript, but nothing sets it");
    expect_lacks("bound", text, "note: N");
    expect_lacks("set", text, "note: K");
}

TEST(array_syntax_is_quoted_as_it_is_written)
{
    write_file(
        "case.f90",
        "SUBROUTINE S(N, A, B, C, X)\nREAL A(N), B(N), C(:,:)\n"
        "A(2:N) = A(1:N-1) + B(2:N)\nX = SUM(A*B)\nB = PACK(A, A > 0)\nA = CSHIFT(A, 1)\n"
        "DO J = 2, N\nC(:,J) = C(:,J-1)**2\nEND DO\nC = 2*C\nFORALL (K=2:N) B(K) = B(K-1)\nEND\n");

    const char *text = run_ok(test, "doall deps --simd avx2 case.f90");

    expect_contains("statement", text, "line 3, A(2:N) = A(1:N-1) + B(2:N): vector");
    expect_contains("section", text, "anti        A(1:N-1)  3     A(2:N)");
    expect_contains("reduction", text, "SUM(A*B) is a reduction");
    expect_contains("dimension", text, "C = 2*C, loop 2 of 2: vector");
    expect_contains("example", text, "iteration J = 2 writes C(1,2), and J = 3 then reads it");
    expect_contains("index", text, "B(K) = B(K-1), over K: vector");
    for (const char *const *made =
             (const char *[]){"I1", " BOUND", "TOTAL", "COUNT", "STRIDE", NULL};
         *made; made++)
        expect_lacks("made up", text, *made);
}
