/* What the front end's tests share. */
#include "tests/frontend/cases.h"

#include "frontend/print.h"

#include <string.h>

Parsed parse_case(const Test *test, const Dialect *dialect, const char *path, const char *text)
{
    Diagnostics *diagnostics = diagnostics_new(test->arena);
    Program *program = program_new(test->arena);
    bool accepted = parse_source(test->arena, diagnostics, dialect ? dialect : &(Dialect){0}, path,
                                 text, strlen(text), program);

    CU_ASSERT_EQUAL(accepted, diagnostics->errors == 0);
    return (Parsed){program, diagnostics->text->str};
}

const char *parsed_text(const Test *test, Parsed parsed)
{
    g_autoptr(GString) text = g_string_new(parsed.messages);

    for (guint i = 0; i < parsed.program->units->len && !parsed.messages[0]; i++)
        fortran_print_unit(text, parsed.program->units->pdata[i]);
    return arena_strndup(test->arena, text->str, text->len);
}

int count_errors(const char *messages)
{
    int count = 0;

    for (; (messages = strstr(messages, ": error: ")); messages++)
        count++;
    return count;
}

void expect_faults(Test *test, const char *path, const char *ending, const Fault *faults,
                   size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *source = arena_printf(test->arena, "%s%s", faults[i].text, ending);
        const char *messages = parse_case(test, NULL, path, source).messages;

        expect_contains(source, messages, faults[i].message);
        expect(count_errors(messages) == 1, "%s: one error is enough:\n%s", source, messages);
    }
}
