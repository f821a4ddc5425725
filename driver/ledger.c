/* A file is known by its device and inode, and one that is yet to be made by its folder's. */
#include "driver/ledger.h"

#include <stdint.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/messages.h"

struct Ledger {
    Arena *arena;
    GHashTable *inputs, *outputs; /* from a file's identity to a name of it */
};

Ledger *ledger_new(Arena *arena)
{
    Ledger ledger = {arena, arena_text_map(arena), arena_text_map(arena)};

    return arena_copy(arena, &ledger, sizeof ledger);
}

static char *identity(Arena *arena, const struct stat *file, const char *entry)
{
    return arena_printf(arena, "%ju:%ju/%s", (uintmax_t)file->st_dev, (uintmax_t)file->st_ino,
                        entry);
}

/* NULL for a device or a pipe, which nothing can be lost from. */
static char *output_identity(Arena *arena, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path), *entry = g_path_get_basename(path);
    struct stat file;

    if (stat(path, &file) == 0)
        return S_ISREG(file.st_mode) ? identity(arena, &file, "") : NULL;
    return stat(folder, &file) == 0 ? identity(arena, &file, entry) : NULL;
}

static bool are_apart(const char *output, const char *input)
{
    return !output || !input ||
           complain("the output '%s' would overwrite the input '%s'", output, input);
}

bool ledger_add_input(Ledger *ledger, const char *path)
{
    struct stat file;

    if (!path || (g_str_equal(path, "-") ? fstat(STDIN_FILENO, &file) : stat(path, &file)) != 0)
        return true;

    char *key = identity(ledger->arena, &file, "");

    g_hash_table_insert(ledger->inputs, key, arena_printf(ledger->arena, "%s", path));
    return are_apart(g_hash_table_lookup(ledger->outputs, key), path);
}

bool ledger_add_inputs(Ledger *ledger, const GPtrArray *paths)
{
    for (guint i = 0; i < paths->len; i++)
        if (!ledger_add_input(ledger, paths->pdata[i]))
            return false;
    return true;
}

bool ledger_add_output(Ledger *ledger, const char *path)
{
    char *key = path && !g_str_equal(path, "-") ? output_identity(ledger->arena, path) : NULL;
    const char *earlier = key ? g_hash_table_lookup(ledger->outputs, key) : NULL;

    if (!key)
        return true;
    if (earlier)
        return complain("the outputs '%s' and '%s' need two files", earlier, path);
    g_hash_table_insert(ledger->outputs, key, arena_printf(ledger->arena, "%s", path));
    return are_apart(path, g_hash_table_lookup(ledger->inputs, key));
}
