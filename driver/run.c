/* doall run: translate, compile and run. The program takes doall's place, so its input, output,
 * signals and exit status are its own. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "driver/caller.h"
#include "driver/executable.h"
#include "driver/output.h"
#include "driver/process.h"
#include "driver/scratch.h"

/* Returns the executable as an open file that no longer has a name, or -1. */
static int build_nameless(Options *options, CallerWish wish)
{
    g_auto(ScratchFolder) folder = scratch_folder_new();

    if (!folder.path || !caller_provide(options, wish, folder.path))
        return -1;

    const char *path = arena_printf(options->arena, "%s/program", folder.path);
    if (!executable_build(options, path))
        return -1;

    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        complain("cannot open the program: %s", strerror(errno));
    return descriptor;
}

static Status run(Arena *arena, char **arguments)
{
    CallerWish wish = {.timed = false};
    const GOptionEntry own[] = {caller_size_option(&wish), G_OPTION_ENTRY_NULL};
    Options *options = options_parse(arena, &run_command, own, arguments);

    if (!options)
        return STATUS_USAGE;
    if (options->operands->len == 0)
        return usage_error(&run_command, "no input file");
    if (options->output || options->goal != GOAL_LINK)
        return usage_error(&run_command, "run keeps no file; -o and -c are for `doall fc`");

    int executable = build_nameless(options, wish);
    if (executable < 0)
        return STATUS_FAULT;

    GPtrArray *words = arena_list(arena);
    words_add(words, options->operands->pdata[0], NULL);
    for (char **word = options->program_arguments; word && *word; word++)
        words_add(words, *word, NULL);
    g_ptr_array_add(words, NULL);
    fexecve(executable, (char **)words->pdata, environ);
    complain("cannot run the program: %s", strerror(errno));
    return STATUS_FAULT;
}

const Command run_command = {
    .name = "run",
    .usage = "FILE... [-- ARGUMENT...]",
    .summary = "Translate, compile and run",
    .example = "run samples/smooth.f",
    .run = run,
};
