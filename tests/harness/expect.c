/* Checks that say what they found, recorded as CUnit assertions. */
#include "tests/harness.h"

#include <string.h>

bool expect(bool holds, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = holds ? g_strdup("") : g_strdup_vprintf(format, arguments);
    va_end(arguments);

    CU_assertImplementation(holds, 0, message, "", "", CU_FALSE);
    return holds;
}

bool expect_text(const char *what, const char *actual, const char *expected)
{
    size_t line_start = 0;
    int line = 1;

    for (size_t i = 0; actual[i] && actual[i] == expected[i]; i++) {
        if (actual[i] == '\n') {
            line_start = i + 1;
            line++;
        }
    }
    return expect(strcmp(actual, expected) == 0,
                  "%s differs from line %d on\n--- expected\n%.1000s\n--- found\n%.1000s", what,
                  line, expected + line_start, actual + line_start);
}

bool expect_contains(const char *what, const char *text, const char *part)
{
    return expect(strstr(text, part) != NULL, "%s lacks \"%s\":\n%.4000s", what, part, text);
}

bool expect_lacks(const char *what, const char *text, const char *part)
{
    return expect(strstr(text, part) == NULL, "%s holds \"%s\":\n%.4000s", what, part, text);
}

void skip(Test *test, const char *cause)
{
    test->skipped = arena_printf(test->arena, "%s", cause);
}
