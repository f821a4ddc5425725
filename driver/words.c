/* Putting command lines together. */
#include "driver/words.h"

void words_add(GPtrArray *words, ...)
{
    va_list more;

    va_start(more, words);
    for (char *word; (word = va_arg(more, char *));)
        g_ptr_array_add(words, word);
    va_end(more);
}

void words_extend(GPtrArray *words, const GPtrArray *more)
{
    g_ptr_array_extend(words, (GPtrArray *)more, NULL, NULL);
}

void words_add_all(GPtrArray *words, char **more)
{
    for (; more && *more; more++)
        g_ptr_array_add(words, *more);
}

bool words_split(Arena *arena, GPtrArray *words, const char *text)
{
    char **split = NULL;

    if (!g_shell_parse_argv(text, NULL, &split, NULL))
        return false;
    words_add_all(words, arena_own(arena, split, (GDestroyNotify)g_strfreev));
    return true;
}
