/* Fortran, from its bytes to typed units and back to text. */
#include "frontend/parse.h"
#include "frontend/print.h"
#include "tests/fuzz/fuzz.h"

bool fuzz(Arena *arena, Diagnostics *diagnostics, const char *text, size_t length)
{
    Program *program = program_new(arena);
    Dialect dialect = dialect_named_in(text);

    if (!parse_source(arena, diagnostics, &dialect, "input", text, length, program))
        return false;
    for (guint i = 0; i < program->units->len; i++)
        if (fortran_can_print(program->units->pdata[i]))
            fortran_print_unit(arena_string(arena), program->units->pdata[i]);
    return true;
}
