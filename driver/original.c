/* The original, as another compiler builds it. */
#include "driver/original.h"

#include "driver/load.h"
#include "driver/messages.h"
#include "driver/process.h"

#include <stdio.h>
#include <string.h>

static const char *absolute(Arena *arena, const char *path)
{
    return arena_own(arena, g_canonicalize_filename(path, NULL), g_free);
}

/* The words as they must be in another folder. */
static void add_anchored(const Options *options, GPtrArray *words, const GPtrArray *given)
{
    Arena *arena = options->arena;

    for (guint i = 0; i < given->len; i++) {
        const char *word = given->pdata[i];

        if (g_str_has_prefix(word, "-I") || g_str_has_prefix(word, "-L"))
            word = arena_printf(arena, "%.2s%s", word, absolute(arena, word + 2));
        else if (list_has(options->operands, word))
            word = absolute(arena, word);
        words_add(words, word, NULL);
    }
}

/* The compiler takes files in the order given. This has it write the module files beforehand: each
 * pass gets through the sources whose modules the last one made. False if there was nothing to do.
 */
static bool write_module_files(const Options *options, const GPtrArray *start, const char *folder)
{
    GPtrArray *left = arena_list(options->arena);
    GString *unheard = arena_string(options->arena);

    for (guint i = 0; i < options->operands->len; i++)
        if (is_fortran_source(options->operands->pdata[i]))
            words_add(left, absolute(options->arena, options->operands->pdata[i]), NULL);
    if (left->len < 2)
        return false;
    for (guint before = 0; before != left->len;) {
        before = left->len;
        for (guint i = left->len; i-- > 0;) {
            GPtrArray *words = arena_list(options->arena);

            words_extend(words, start);
            words_add(words, "-fsyntax-only", left->pdata[i], NULL);
            if (process_run(&(Process){.words = words, .errors = unheard, .folder = folder}))
                g_ptr_array_remove_index(left, i);
        }
    }
    return true;
}

/* It runs in the folder, where it meets its own module files before any of doall's. */
bool original_build(const Options *options, const char *command, const char *folder,
                    const GPtrArray *more, const char *output)
{
    GPtrArray *start = arena_list(options->arena), *words = arena_list(options->arena);
    GString *errors = arena_string(options->arena);

    if (!words_split(options->arena, start, command))
        return complain("--reference needs a command");
    if (strchr(start->pdata[0], '/'))
        start->pdata[0] = (void *)absolute(options->arena, start->pdata[0]);
    words_add(start, "-std=legacy", "-w", NULL);
    add_anchored(options, start, options->fortran_flags);
    words_extend(words, start);
    add_anchored(options, words, options->link_line);
    if (more)
        words_extend(words, more);
    words_add(words, "-o", absolute(options->arena, output), NULL);

    Process build = {.words = words, .errors = errors, .folder = folder, .show = options->verbose};
    bool built = process_run(&build);

    if (!built && strstr(errors->str, ".mod") && write_module_files(options, start, folder)) {
        g_string_truncate(errors, 0);
        built = process_run(&build);
    }
    fputs(errors->str, stderr);
    return built;
}
