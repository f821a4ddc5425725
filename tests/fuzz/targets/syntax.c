/* Fortran, through the source reader and the parser alone. */
#include "frontend/split.h"
#include "tests/fuzz/fuzz.h"

static void drop_unit(Scope *scope, G_GNUC_UNUSED void *data)
{
    arena_free(scope->scratch);
}

bool fuzz(Arena *arena, Diagnostics *diagnostics, const char *text, size_t length)
{
    Dialect dialect = dialect_named_in(text);

    split_source(arena, diagnostics, &dialect, "input", text, length, drop_unit, NULL);
    return diagnostics->errors == 0;
}
