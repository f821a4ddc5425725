/* A METIS graph, or the files of Open MPI's monitoring with a form feed between them. */
#include "backend/machines/mapping/traffic.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

bool fuzz(Arena *arena, Diagnostics *diagnostics, const char *text, size_t length)
{
    GPtrArray *files = arena_list(arena);

    for (const char *start = text, *end; start <= text + length; start = end + 1) {
        end = memchr(start, '\f', text + length - start);
        end = end ? end : text + length;
        g_ptr_array_add(files, source_file_new(arena, "input", start, end - start));
    }

    const Traffic *traffic = traffic_read(arena, files, diagnostics);

    for (int rank = 0; traffic && rank < traffic->ranks; rank++)
        for (int i = traffic->first[rank]; i < traffic->first[rank + 1]; i++)
            g_assert(traffic_link(traffic, traffic->links[i].rank, rank));
    return traffic;
}
