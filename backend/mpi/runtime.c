/* The files of backend/runtime/mpi are built into doall, each header before those that include it.
 */
#include "backend/mpi/runtime.h"

#include "support/embed.h"

#include <string.h>

EMBED_TEXT(hpf_header, "backend/runtime/include/doall_hpf.h");

#define PART(file) ".incbin \"backend/runtime/mpi/" file "\"\n.byte 10\n"
/* clang-format off */
__asm__(".pushsection .rodata\nhpf_parts:\n"
        PART("calls.h") PART("world.h") PART("traffic.h") PART("layout.h") PART("box.h")
        PART("exchange.h") PART("array.h") PART("window.h") PART("nest.h") PART("reduce.h")
        PART("tell.h") PART("local.h")
        PART("world.c") PART("traffic.c") PART("layout.c") PART("box.c") PART("exchange.c")
        PART("array.c") PART("mapping.c") PART("argument.c") PART("window.c") PART("nest.c")
        PART("reduce.c") PART("tell.c") PART("value.c") PART("local.c")
        PART("local_fortran.c") PART("scalapack.c")
        ".byte 0\n.popsection");
/* clang-format on */
extern const char hpf_parts[] __attribute__((visibility("hidden")));

GString *mpi_header_text(Arena *arena)
{
    return g_string_append(arena_string(arena), hpf_header);
}

GString *mpi_runtime_text(Arena *arena)
{
    GString *text = g_string_append(
        arena_string(arena), "/* The MPI runtime of doall. Compile with: mpicc -O2 -fopenmp -c */\n"
                             "#ifndef _GNU_SOURCE\n#define _GNU_SOURCE\n#endif\n"
                             "#define INTERNAL static\n\n");

    g_string_append_printf(text, "%s\n", hpf_header);
    for (const char *line = hpf_parts, *next = NULL; *line; line = next) {
        next = strchr(line, '\n') + 1;
        if (!g_str_has_prefix(line, "#pragma once") && !g_str_has_prefix(line, "#include \""))
            g_string_append_len(text, line, next - line);
    }
    return text;
}
