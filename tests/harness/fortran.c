/* Fortran text as a program, for the tests of the layers above the front end. */
#include "tests/harness.h"

#include <string.h>

Program *parse_text(const Test *test, const char *path, const char *text)
{
    Diagnostics *diagnostics = diagnostics_new(test->arena);
    Program *program = program_new(test->arena);
    bool parsed =
        parse_source(test->arena, diagnostics, &(Dialect){0}, path, text, strlen(text), program);

    CU_ASSERT_FATAL(expect(parsed, "%s", diagnostics->text->str));
    return program;
}

const Symbol *symbol_named(const Unit *unit, const char *name)
{
    for (guint i = 0; i < unit->symbols->len; i++)
        if (strcmp(((const Symbol *)unit->symbols->pdata[i])->name, name) == 0)
            return unit->symbols->pdata[i];
    g_error("there is no %s in %s", name, unit->name);
}
