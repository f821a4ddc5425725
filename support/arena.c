/* Bump allocation from chunks that double in size. */
#include "support/arena.h"

#include <stdalign.h>
#include <string.h>

/* The first lies in the arena itself, so that a short-lived one costs a single malloc. */
enum { FIRST_CHUNK = 960, LARGEST_CHUNK = 1 << 18 };

typedef struct Owned Owned;
struct Owned {
    void *object;
    GDestroyNotify release;
    Owned *earlier;
};

typedef struct Chunk Chunk;
struct Chunk {
    Chunk *earlier;
    max_align_t bytes[];
};

struct Arena {
    char *next;
    size_t left, chunk_size;
    Owned *owned;
    Chunk *chunks;
    max_align_t first[];
};

Arena *arena_new(void)
{
    Arena *arena = g_malloc(sizeof(Arena) + FIRST_CHUNK);

    *arena = (Arena){(char *)arena->first, FIRST_CHUNK, FIRST_CHUNK, NULL, NULL};
    return arena;
}

void arena_free(Arena *arena)
{
    for (const Owned *owned = arena->owned; owned; owned = owned->earlier)
        owned->release(owned->object);
    for (Chunk *chunk; (chunk = arena->chunks); g_free(chunk))
        arena->chunks = chunk->earlier;
    g_free(arena);
}

void *arena_own(Arena *arena, void *object, GDestroyNotify release)
{
    arena->owned = arena_copy(arena, &(Owned){object, release, arena->owned}, sizeof(Owned));
    return object;
}

static char *add_chunk(Arena *arena, size_t size)
{
    Chunk *chunk = g_malloc(sizeof(Chunk) + size);

    chunk->earlier = arena->chunks;
    arena->chunks = chunk;
    return (char *)chunk->bytes;
}

void *arena_alloc(Arena *arena, size_t size)
{
#ifdef FUZZING /* AddressSanitizer sees no overrun within a chunk. */
    return memset(add_chunk(arena, size), 0, size);
#endif
    size = (MAX(size, 1) + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (size > arena->left) {
        arena->chunk_size = MIN(2 * arena->chunk_size, LARGEST_CHUNK);
        arena->left = MAX(size, arena->chunk_size);
        arena->next = add_chunk(arena, arena->left);
    }

    char *start = arena->next;

    arena->next += size;
    arena->left -= size;
    return memset(start, 0, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_alloc(arena, size);

    return size > 0 ? memcpy(copy, bytes, size) : copy;
}

char *arena_strndup(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);

    return arena_strndup(arena, text, strlen(text));
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

GPtrArray *arena_list(Arena *arena)
{
    return arena_own(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GArray *arena_array(Arena *arena, size_t element_size)
{
    return arena_own(arena, g_array_new(false, true, element_size), (GDestroyNotify)g_array_unref);
}

GHashTable *arena_map(Arena *arena)
{
    return arena_own(arena, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
}

GHashTable *arena_text_map(Arena *arena)
{
    return arena_own(arena, g_hash_table_new(g_str_hash, g_str_equal),
                     (GDestroyNotify)g_hash_table_unref);
}

static void free_string(void *string)
{
    g_string_free(string, true);
}

GString *arena_string(Arena *arena)
{
    return arena_own(arena, g_string_new(NULL), free_string);
}

void list_include(GPtrArray *list, const void *item)
{
    if (!list_has(list, item))
        g_ptr_array_add(list, (void *)item);
}

void list_include_all(GPtrArray *list, const GPtrArray *more)
{
    enum { FEW = 32 }; /* which are quicker to search for than to hash */
    g_autoptr(GHashTable) known = more->len > FEW ? g_hash_table_new(NULL, NULL) : NULL;

    for (guint i = 0; known && i < list->len; i++)
        g_hash_table_add(known, list->pdata[i]);
    for (guint i = 0; i < more->len; i++)
        if (known ? g_hash_table_add(known, more->pdata[i]) : !list_has(list, more->pdata[i]))
            g_ptr_array_add(list, more->pdata[i]);
}

bool list_has(const GPtrArray *list, const void *item)
{
    return list && g_ptr_array_find((GPtrArray *)list, item, NULL);
}
