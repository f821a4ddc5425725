/* The files of the project and of a test's own folder. */
#include "tests/harness.h"

#include <string.h>

const char *project_path(const Test *test, const char *path)
{
    return arena_printf(test->arena, "%s/%s", test->project, path);
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

GPtrArray *project_files(const Test *test, const char *folder, const char *suffix)
{
    const char *whole = project_path(test, folder);
    g_autoptr(GDir) listing = g_dir_open(whole, 0, NULL);
    GPtrArray *paths = arena_list(test->arena);

    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_str_has_suffix(name, suffix))
            g_ptr_array_add(paths, arena_printf(test->arena, "%s/%s", whole, name));
    expect(paths->len > 0, "%s holds no %s file", folder, suffix);
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

void write_file(const char *path, const char *text)
{
    bool written = g_file_set_contents(path, text, -1, NULL);

    CU_ASSERT_FATAL(expect(written, "cannot write %s", path));
}

const char *read_file(const Test *test, const char *path)
{
    char *text = NULL;

    CU_ASSERT_FATAL(expect(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path));
    return arena_own(test->arena, text, g_free);
}
