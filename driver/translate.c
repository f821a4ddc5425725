/* doall translate: Fortran to C. */
#include "driver/command_line.h"
#include "driver/load.h"
#include "driver/mpi.h"
#include "driver/output.h"

static bool write_header(Arena *arena, const Program *program, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);

    return write_output(path, c_header(arena, program, name));
}

static Status translate(Arena *arena, char **arguments)
{
    g_autofree char *header = NULL, *runtime = NULL;
    const GOptionEntry own[] = {
        {"header", 0, 0, G_OPTION_ARG_FILENAME, &header, "Write prototypes for C and C++", "OUT.h"},
        {"runtime", 0, 0, G_OPTION_ARG_FILENAME, &runtime,
         "With --mpi, write doall_hpf.c and its header there", "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    const Options *options = options_parse_files(arena, &translate_command, own, arguments);

    if (!options || !output_spares_inputs(header, options->operands))
        return STATUS_USAGE;
    if (header && g_strcmp0(header, options->output) == 0)
        return usage_error(&translate_command, "the C and its header need two files");
    if (runtime && !options->dialect.hpf)
        return usage_error(&translate_command, "--runtime is for --mpi");

    const Program *program = load_program(options, options->operands);
    const CFile *file = program ? translate_program(options, program) : NULL;
    if (!file || (header && !write_header(arena, program, header)) ||
        (runtime && !mpi_write_runtime(arena, runtime, true)))
        return STATUS_FAULT;
    return write_output(options->output, file->text) ? STATUS_DONE : STATUS_FAULT;
}

const Command translate_command = {
    .name = "translate",
    .usage = "FILE... [-o OUT.c] [--header OUT.h]",
    .summary = "Translate Fortran to C",
    .example = "translate dgemm.f -o dgemm.c --header dgemm.h",
    .run = translate,
};
