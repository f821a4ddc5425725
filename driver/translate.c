/* doall translate: Fortran to C. */
#include "driver/command_line.h"
#include "driver/load.h"
#include "driver/mpi.h"
#include "driver/output.h"
#include "driver/translation.h"

enum { C_FILE, HEADER, RUNTIME, OUTPUTS = RUNTIME + MPI_FILES };

static const GString *header_text(Arena *arena, const Program *program, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);

    return c_header(arena, program, name);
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

    if (!options)
        return STATUS_USAGE;
    if (runtime && !options->dialect.hpf)
        return usage_error(&translate_command, "--runtime is for --mpi");

    Output outputs[OUTPUTS] = {[C_FILE].path = options->output, [HEADER].path = header};

    if (runtime)
        mpi_runtime_files(arena, runtime, &outputs[RUNTIME]);
    for (int i = HEADER; i < OUTPUTS; i++)
        if (!ledger_add_output(options->ledger, outputs[i].path))
            return STATUS_USAGE;

    const Program *program = load_program(options, options->operands);
    const CFile *file = program ? translate_program(options, program) : NULL;
    if (!file)
        return STATUS_FAULT;
    outputs[C_FILE].text = file->text;
    outputs[HEADER].text = header ? header_text(arena, program, header) : NULL;
    return write_outputs(outputs, OUTPUTS) ? STATUS_DONE : STATUS_FAULT;
}

const Command translate_command = {
    .name = "translate",
    .usage = "FILE... [-o OUT.c] [--header OUT.h]",
    .summary = "Translate Fortran to C",
    .example = "translate dgemm.f -o dgemm.c --header dgemm.h",
    .run = translate,
};
