/* An index of a unit's names. Transforms add symbols to a unit and take them back as they please,
 * so the index catches up with the list whenever it is asked: all that follows the last place where
 * the two agree is forgotten and read anew. */
#include "frontend/taken.h"

#include <string.h>

/* A symbol may have gone with its arena by the time that it is forgotten. */
typedef struct {
    const Symbol *symbol;
    char *name;
} Seen;

struct TakenNames {
    GArray *seen;       /* of Seen: the unit's symbols, when it was last asked */
    GHashTable *counts; /* a name to how many of them have it */
    GHashTable *floors; /* a prefix to a number; those from 2 up to just below it are taken */
};

static void clear_seen(void *seen)
{
    g_free(((Seen *)seen)->name);
}

static GHashTable *number_map(Arena *arena)
{
    return arena_own(arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     (GDestroyNotify)g_hash_table_unref);
}

static guint number_at(GHashTable *map, const char *key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(map, key));
}

static void set_number(GHashTable *map, const char *key, guint number)
{
    g_hash_table_insert(map, g_strdup(key), GUINT_TO_POINTER(number));
}

TakenNames *taken_names_new(Arena *arena)
{
    TakenNames *taken = NEW(arena, TakenNames);

    *taken = (TakenNames){arena_array(arena, sizeof(Seen)), number_map(arena), number_map(arena)};
    g_array_set_clear_func(taken->seen, clear_seen);
    return taken;
}

static void forget(TakenNames *taken, const char *name)
{
    size_t length = strlen(name);

    while (length > 0 && g_ascii_isdigit(name[length - 1]))
        length--;

    g_autofree char *prefix = g_strndup(name, length);
    guint64 number = g_ascii_strtoull(name + length, NULL, 10);

    set_number(taken->counts, name, number_at(taken->counts, name) - 1);
    if (number >= 2 && number < number_at(taken->floors, prefix))
        set_number(taken->floors, prefix, (guint)number);
}

static void catch_up(TakenNames *taken, const GPtrArray *symbols)
{
    for (guint i = taken->seen->len; i-- > 0;) {
        const Seen *last = &g_array_index(taken->seen, Seen, i);

        if (i < symbols->len && last->symbol == symbols->pdata[i] &&
            g_str_equal(last->name, last->symbol->name))
            break;
        forget(taken, last->name);
        g_array_remove_index(taken->seen, i);
    }
    for (guint i = taken->seen->len; i < symbols->len; i++) {
        const Symbol *symbol = symbols->pdata[i];
        Seen seen = {symbol, g_strdup(symbol->name)};

        g_array_append_val(taken->seen, seen);
        set_number(taken->counts, seen.name, number_at(taken->counts, seen.name) + 1);
    }
}

static bool names_a_way_in(const Unit *unit, const char *name)
{
    for (guint i = 0; i < unit->entries->len; i++)
        if (g_strcmp0(((const Entry *)unit->entries->pdata[i])->name, name) == 0)
            return true;
    return g_strcmp0(unit->name, name) == 0;
}

const char *unit_free_name(Arena *arena, const Unit *unit, const char *stem)
{
    TakenNames *taken = unit->taken;

    catch_up(taken, unit->symbols);
    if (!number_at(taken->counts, stem) && !names_a_way_in(unit, stem))
        return arena_printf(arena, "%s", stem);

    g_autofree char *prefix =
        g_strconcat(stem, g_ascii_isdigit(stem[strlen(stem) - 1]) ? "_" : "", NULL);

    for (guint number = MAX(number_at(taken->floors, prefix), 2);; number++) {
        g_autofree char *name = g_strdup_printf("%s%u", prefix, number);

        if (!number_at(taken->counts, name) && !names_a_way_in(unit, name)) {
            set_number(taken->floors, prefix, number);
            return arena_printf(arena, "%s", name);
        }
    }
}
