/* Open MPI's wrapper is asked for its flags, so that $CC still compiles everything. */
#include "driver/mpi.h"

#include <sys/wait.h>
#include <unistd.h>

#include "backend/mpi/runtime.h"
#include "driver/messages.h"
#include "driver/process.h"

static const char *wrapper(void)
{
    const char *chosen = g_getenv("MPICC");

    return chosen && *chosen ? chosen : "mpicc";
}

static bool is_installed(const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);

    return path != NULL;
}

static bool require(const char *program)
{
    return is_installed(program) ||
           complain("--mpi needs Open MPI, and there is no %s here; on Debian or Ubuntu, install "
                    "libopenmpi-dev and openmpi-bin",
                    program);
}

static bool add_answer(Arena *arena, const char *question, GPtrArray *words)
{
    GPtrArray *line = arena_list(arena);
    GString *answer = arena_string(arena), *errors = arena_string(arena);

    words_add(line, wrapper(), question, NULL);
    if (!process_run(&(Process){.words = line, .output = answer, .errors = errors}))
        return false;
    words_split(arena, words, answer->str);
    return true;
}

static bool require_answer(Arena *arena, const char *question, GPtrArray *words)
{
    return require(wrapper()) &&
           (add_answer(arena, question, words) ||
            complain("%s is not Open MPI's; name that one in MPICC", wrapper()));
}

void mpi_find_includes(Options *options)
{
    if (is_installed(wrapper()))
        add_answer(options->arena, "--showme:incdirs", options->includes);
}

void mpi_runtime_files(Arena *arena, const char *folder, Output files[MPI_FILES])
{
    files[0] = (Output){arena_printf(arena, "%s/" MPI_HEADER_NAME, folder), mpi_header_text(arena)};
    files[1] = (Output){arena_printf(arena, "%s/doall_hpf.c", folder), mpi_runtime_text(arena)};
}

bool mpi_add_compile_flags(const Options *options, const char *folder, GPtrArray *words)
{
    words_add(words, "-I", folder, NULL);
    return require_answer(options->arena, "--showme:compile", words);
}

/* Extrinsic procedures in Fortran call the library for mpif.h. */
bool mpi_add_link_flags(const Options *options, GPtrArray *words)
{
    words_add(words, "-lmpi_mpifh", NULL);
    return require_answer(options->arena, "--showme:link", words);
}

/* The program is in a folder of this host, so its ranks are too. Unbound, they can have threads. */
Status mpi_launch(const Options *options, int ranks, const char *graph, const GPtrArray *command)
{
    GPtrArray *words = arena_list(options->arena);
    g_auto(GStrv) environment =
        graph ? g_environ_setenv(g_get_environ(), "DOALL_GRAPH", graph, true) : NULL;
    int status = STATUS_FAULT << 8;

    if (!require("mpirun"))
        return STATUS_FAULT;
    words_add(words, "mpirun", "--quiet", "--oversubscribe", "--bind-to", "none", "--mca", "btl",
              "self,vader", "--mca", "oob_tcp_if_include", "lo", "-np",
              arena_printf(options->arena, "%d", ranks), NULL);
    if (geteuid() == 0)
        words_add(words, "--allow-run-as-root", NULL);
    words_extend(words, command);
    process_run(&(Process){
        .words = words, .environment = environment, .status = &status, .show = options->verbose});
    return WIFEXITED(status) ? (Status)WEXITSTATUS(status) : STATUS_FAULT;
}
