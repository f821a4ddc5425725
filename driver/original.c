/* The original, as another compiler builds it, and thread counts. */
#include "driver/original.h"

#include "driver/output.h"
#include "driver/process.h"

enum { MOST_THREADS = 4096 };

bool original_build(const Options *options, const char *command, const char *folder,
                    const GPtrArray *more, const char *output)
{
    GPtrArray *words = arena_list(options->arena);

    if (!words_split(options->arena, words, command))
        return complain("--reference needs a command");
    words_add(words, "-std=legacy", "-w", "-J", folder, NULL);
    words_extend(words, options->fortran_flags);
    words_extend(words, options->link_line);
    if (more)
        words_extend(words, more);
    words_add(words, "-o", output, NULL);
    return process_run(&(Process){.words = words, .show = options->verbose});
}

GArray *threads_parse(Arena *arena, const Command *command, const char *list)
{
    GArray *counts = arena_array(arena, sizeof(int));
    g_auto(GStrv) parts = g_strsplit(list ? list : "", ",", 0);

    for (char **part = parts; *part; part++) {
        guint64 count;

        if (!g_ascii_string_to_unsigned(*part, 10, 1, MOST_THREADS, &count, NULL)) {
            usage_error(command, "--threads takes a list of counts, such as 1,2,8");
            return NULL;
        }
        g_array_append_vals(counts, &(int){(int)count}, 1);
    }
    return counts;
}

GStrv environment_with_threads(int threads)
{
    g_autofree char *count = g_strdup_printf("%d", threads);

    return g_environ_setenv(g_get_environ(), "OMP_NUM_THREADS", count, TRUE);
}
