/* A module file, read for a program that uses the module M. */
#include "frontend/parse.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <string.h>

bool fuzz(Arena *arena, Diagnostics *diagnostics, const char *text, size_t length)
{
    const char *user = "use m\nend\n";

    (void)remove("m.mod"); /* overwriting would wait for the disk */
    if (!g_file_set_contents("m.mod", text, (gssize)length, NULL))
        g_error("cannot write m.mod");
    return parse_source(arena, diagnostics, &(Dialect){0}, "user.f90", user, strlen(user),
                        program_new(arena));
}
