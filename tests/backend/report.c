/* The reports of `doall deps`. */
#include "tests/harness.h"

#include <jansson.h>

TEST(the_text_shows_verdicts_and_a_table)
{
    write_file("two.loop", "DO I = 2, N\n  U(I) = V(I-1) + W(I)\n  V(I) = 2*W(I)\nEND DO\n"
                           "DO I = 1, N\n  A(IP(I)) = A(I)**2\nEND DO\n");

    const char *text = run_ok(test, "doall deps --simd avx2 --no-threads two.loop");

    expect_contains("cured", text, "line 1, DO I = 2, N: vector (by reorder)\n");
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
