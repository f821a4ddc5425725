/* Reading sources, through the C preprocessor where gfortran would use it. */
#include "driver/load.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/messages.h"
#include "driver/output.h"
#include "driver/process.h"
#include "frontend/module/file.h"
#include "support/file.h"

enum { LARGEST_DATA = 256 << 20 }; /* bytes, in an input that is no Fortran */

static const char *const plain_extensions[] = {".f",   ".for", ".ftn", ".f77", ".f90",
                                               ".f95", ".f03", ".f08", NULL};
static const char *const fragment_extensions[] = {".loop", ".LOOP", NULL};
static const char *const cpp_extensions[] = {".F",   ".FOR", ".FTN", ".F77", ".fpp", ".FPP",
                                             ".F90", ".F95", ".F03", ".F08", NULL};

static bool has_extension(const char *path, const char *const *extensions)
{
    const char *dot = strrchr(path, '.');

    return dot && g_strv_contains(extensions, dot);
}

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

bool is_fragment_path(const char *path)
{
    return is_standard_input(path) || has_extension(path, fragment_extensions);
}

bool is_fortran_source(const char *path)
{
    return is_fragment_path(path) || has_extension(path, plain_extensions) ||
           has_extension(path, cpp_extensions);
}

bool is_source_operand(const Options *options, const char *word)
{
    return list_has(options->operands, word) && is_fortran_source(word);
}

static bool needs_cpp(const Options *options, const char *path)
{
    return options->preprocessing == CPP_ALWAYS ||
           (options->preprocessing == CPP_BY_EXTENSION && has_extension(path, cpp_extensions));
}

static GString *load_at_most(Arena *arena, const char *path, size_t most)
{
    GString *text = arena_string(arena);

    if (is_standard_input(path) ? read_descriptor(STDIN_FILENO, text, most)
                                : read_path(path, text, most))
        return text;
    complain("%s", read_failure(arena, path, errno, most));
    return NULL;
}

GString *load_bytes(Arena *arena, const char *path)
{
    return load_at_most(arena, path, LARGEST_DATA);
}

/* cpp marks the start of each file that it reads. */
static bool note_headers(const Options *options, const GString *text)
{
    static const char marker[] = "\n# 1 \"";

    for (const char *at = text->str; (at = strstr(at, marker));) {
        at += strlen(marker);

        const char *end = memrchr(at, '"', strcspn(at, "\n"));
        g_autofree char *escaped = g_strndup(at, end ? end - at : 0),
                        *path = g_strcompress(escaped);

        if (!ledger_add_input(options->ledger, path))
            return false;
    }
    return true;
}

/* In its traditional mode cpp keeps columns and `//`. -undef spares variables named `linux`. */
static GString *preprocess(const Options *options, const char *path)
{
    GString *text = arena_string(options->arena), *errors = arena_string(options->arena);
    GPtrArray *words = arena_list(options->arena);

    words_add(words, "cpp", "-traditional-cpp", "-undef", "-nostdinc", "-w", "-D__GFORTRAN__=1",
              "-D_LANGUAGE_FORTRAN=1", "-D__DOALL__=1", NULL);
    /* Sources and build systems choose their flags and their ABI by these. */
    words_add(words, "-D__GNUC__=12", "-D__GNUC_MINOR__=2", "-D__GNUC_PATCHLEVEL__=0",
              "-D__VERSION__=\"12.2.0\"", "-D_LP64=1", "-D__LP64__=1", "-D__SIZEOF_POINTER__=8",
              NULL);
    if (options->dialect.openmp)
        words_add(words, "-D_OPENMP=201511", NULL);
    words_extend(words, options->cpp_flags);
    /* After `--` a name may look like an option. */
    words_add(words, "-x", "c",
              strchr("-@", *path) && !is_standard_input(path)
                  ? arena_printf(options->arena, "./%s", path)
                  : path,
              NULL);

    struct stat source;
    bool fits = stat(path, &source) != 0 || source.st_size <= LARGEST_SOURCE;
    bool done = fits && process_run(&(Process){.words = words,
                                               .output = text,
                                               .errors = errors,
                                               .show = options->verbose,
                                               .most_bytes = LARGEST_SOURCE + 1});

    if (!fits || text->len > LARGEST_SOURCE) {
        complain("%s", read_failure(options->arena, path, EFBIG, LARGEST_SOURCE));
        return NULL;
    }
    fputs(errors->str, stderr);
    return done && note_headers(options, text) ? text : NULL;
}

GString *load_text(const Options *options, const char *path, bool force_cpp)
{
    return force_cpp || needs_cpp(options, path)
               ? preprocess(options, path)
               : load_at_most(options->arena, path, LARGEST_SOURCE);
}

static bool load_file(const Options *options, Sources *sources, const char *path, GPtrArray *read)
{
    const GString *text = load_text(options, path, false);
    Dialect dialect = options->dialect;

    if (!text)
        return false;
    dialect.files_read = read;
    dialect.preprocessed = dialect.preprocessed || needs_cpp(options, path);
    if (is_standard_input(path)) {
        path = "stdin";
        if (dialect.form == FORM_BY_EXTENSION)
            dialect.form = FORM_FRAGMENT;
    }
    sources_add(sources, &dialect, path, text->str, text->len);
    return true;
}

/* One that would not change is left alone, so that make rebuilds nothing for it. */
static Output module_output(const Options *options, const Unit *module)
{
    const char *name = module_file_name(options->arena, module->name);
    const char *path =
        arena_own(options->arena, g_build_filename(options->module_folder, name, NULL), g_free);
    GString *text = g_string_append(arena_string(options->arena), module->module_file);
    g_autoptr(GString) old = g_string_new(NULL);

    return (Output){path,
                    read_path(path, old, text->len) && g_string_equal(old, text) ? NULL : text};
}

static bool write_module_files(const Options *options, const Program *program)
{
    GArray *outputs = arena_array(options->arena, sizeof(Output));

    for (guint i = 0; i < program->units->len && options->module_folder; i++) {
        const Unit *unit = program->units->pdata[i];

        if (unit->module_file)
            g_array_append_vals(outputs, (Output[]){module_output(options, unit)}, 1);
    }
    return write_outputs((const Output *)outputs->data, outputs->len);
}

Program *load_program(const Options *options, const GPtrArray *paths)
{
    Diagnostics *diagnostics = diagnostics_for(options->arena, options->quiet);
    Program *program = program_new(options->arena);
    Sources *sources = sources_new(options->arena, diagnostics, program);
    GPtrArray *read = arena_list(options->arena);
    bool loaded = true;

    for (guint i = 0; i < paths->len; i++) {
        loaded &= load_file(options, sources, paths->pdata[i], read);
        print_diagnostics(diagnostics);
    }
    loaded = loaded && sources_finish(sources);
    print_diagnostics(diagnostics);
    return loaded && ledger_add_inputs(options->ledger, read) &&
                   write_module_files(options, program)
               ? program
               : NULL;
}
