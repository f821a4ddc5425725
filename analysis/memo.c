/* Answers kept by their question. */
#include "analysis/memo.h"

GHashTable *memo_new(Arena *arena)
{
    GHashTable *memo =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);

    return arena_own(arena, memo, (GDestroyNotify)g_hash_table_unref);
}

void *memo_find(GHashTable *memo, const GArray *question)
{
    g_autoptr(GBytes) key = g_bytes_new_static(question->data, sizeof(int64_t) * question->len);

    return g_hash_table_lookup(memo, key);
}

void *memo_keep(GHashTable *memo, const GArray *question, void *answer)
{
    g_hash_table_insert(memo, g_bytes_new(question->data, sizeof(int64_t) * question->len), answer);
    return answer;
}
