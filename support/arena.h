/* An arena: many allocations, released together. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* Zeroed memory, aligned for any type. */
void *arena_alloc(Arena *arena, size_t size) G_GNUC_MALLOC __attribute__((returns_nonnull));
#define NEW(arena, T) ((T *)arena_alloc(arena, sizeof(T)))
#define NEW_ARRAY(arena, T, count) ((T *)arena_alloc(arena, sizeof(T) * (size_t)(count)))

void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
char *arena_vprintf(Arena *arena, const char *format, va_list arguments) G_GNUC_PRINTF(2, 0);

/* Has the arena release `object` when it is itself released. Returns `object`. */
void *arena_own(Arena *arena, void *object, GDestroyNotify release);

/* GLib containers that live as long as the arena. A map's keys are compared by address, and a text
 * map's as strings, which it does not copy. */
GPtrArray *arena_list(Arena *arena);
GArray *arena_array(Arena *arena, size_t element_size);
GHashTable *arena_map(Arena *arena);
GHashTable *arena_text_map(Arena *arena);
GString *arena_string(Arena *arena);

/* Adds `item` unless it is there: a small set that keeps its order. */
void list_include(GPtrArray *list, const void *item);
void list_include_all(GPtrArray *list, const GPtrArray *more);
bool list_has(const GPtrArray *list, const void *item); /* NULL has nothing */
