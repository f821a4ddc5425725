/* doall run: translate, compile and run. The program takes doall's place, so its input, output,
 * signals and exit status are its own. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "driver/caller.h"
#include "driver/command_line.h"
#include "driver/executable.h"
#include "driver/load.h"
#include "driver/messages.h"
#include "driver/mpi.h"
#include "driver/output.h"
#include "driver/scratch.h"
#include "driver/values.h"
#include "driver/words.h"

/* Returns the executable's path, or NULL. */
static const char *build_in(const char *folder, Options *options, CallerWish wish)
{
    if (!folder || !caller_provide(options, wish, folder))
        return NULL;

    const char *path = arena_printf(options->arena, "%s/program", folder);
    return executable_build(options, path) ? path : NULL;
}

static GPtrArray *command_line(const Options *options, const char *program)
{
    GPtrArray *words = arena_list(options->arena);

    words_add(words, program, NULL);
    words_add_all(words, options->program_arguments);
    return words;
}

/* mpirun needs the program to keep its name, so doall waits for it. */
static Status run_on_ranks(Options *options, CallerWish wish, int ranks, const char *graph)
{
    g_auto(ScratchFolder) folder = scratch_folder_new();
    const char *path = build_in(folder.path, options, wish);

    if (!path)
        return STATUS_FAULT;

    const char *draft = graph ? arena_printf(options->arena, "%s/graph", folder.path) : NULL;
    Status status = mpi_launch(options, ranks, draft, command_line(options, path));

    if (!draft || !g_file_test(draft, G_FILE_TEST_EXISTS))
        return status;

    const GString *text = load_bytes(options->arena, draft);

    return text && write_output(graph, text) ? status : STATUS_FAULT;
}

/* Returns the executable as an open file that no longer has a name, or -1. */
static int build_nameless(Options *options, CallerWish wish)
{
    g_auto(ScratchFolder) folder = scratch_folder_new();
    const char *path = build_in(folder.path, options, wish);

    if (!path)
        return -1;

    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        complain("cannot open the program: %s", strerror(errno));
    return descriptor;
}

static Status run(Arena *arena, char **arguments)
{
    CallerWish wish = {.timed = false};
    int ranks = NOT_GIVEN;
    g_autofree char *graph = NULL;
    const GOptionEntry own[] = {
        caller_size_option(&wish),
        {"ranks", 0, 0, G_OPTION_ARG_INT, &ranks,
         "With --mpi, how many; by default one for each processor", "N"},
        {"graph", 0, 0, G_OPTION_ARG_FILENAME, &graph,
         "With --mpi, write the communication graph, for doall map", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    Options *options = options_parse(arena, &run_command, own, arguments);

    if (!options)
        return STATUS_USAGE;
    if (options->operands->len == 0)
        return usage_error(&run_command, "no input file");
    if (options->output || options->goal != GOAL_LINK)
        return usage_error(&run_command, "run keeps no file; -o and -c are for `doall fc`");
    if ((ranks != NOT_GIVEN || graph) && !options->dialect.hpf)
        return usage_error(&run_command, "--ranks and --graph are for --mpi");
    if (!number_settle(&run_command, "--ranks", &ranks,
                       (NumberRule){1, INT_MAX, (int)g_get_num_processors()}) ||
        !ledger_add_output(options->ledger, graph))
        return STATUS_USAGE;
    if (options->dialect.hpf)
        return run_on_ranks(options, wish, ranks, graph);

    int executable = build_nameless(options, wish);
    if (executable < 0)
        return STATUS_FAULT;

    GPtrArray *words = command_line(options, options->operands->pdata[0]);
    g_ptr_array_add(words, NULL);
    fexecve(executable, (char **)words->pdata, environ);
    complain("cannot run the program: %s", strerror(errno));
    return STATUS_FAULT;
}

const Command run_command = {
    .name = "run",
    .usage = "FILE... [--mpi --ranks N] [-- ARGUMENT...]",
    .summary = "Translate, compile and run",
    .example = "run samples/smooth.f",
    .run = run,
};
