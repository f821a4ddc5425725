/* The C compiler's command lines. It reads the translation from its standard input. */
#include "driver/compiler.h"

#include <stdio.h>
#include <string.h>

#include "driver/process.h"

static GPtrArray *compiler_words(const Options *options)
{
    const char *chosen = g_getenv("CC");
    GPtrArray *words = arena_list(options->arena);

    if (!chosen || !*chosen)
        words_add(words, "cc", NULL);
    else if (!words_split(options->arena, words, chosen))
        words_add(words, chosen, NULL); /* it will fail to start, by this name */
    return words;
}

static bool run_compiler(const Options *options, GPtrArray *words, const CFile *file)
{
    return process_run(
        &(Process){.words = words, .input = file ? file->text : NULL, .show = options->verbose});
}

/* What the compiler prints, or NULL. */
static const char *answer(const Options *options, GPtrArray *words)
{
    GString *output = arena_string(options->arena);

    return process_run(&(Process){.words = words, .output = output}) ? output->str : NULL;
}

const char *compiler_macros(const Options *options)
{
    GPtrArray *words = compiler_words(options);

    words_extend(words, options->machine_flags);
    words_add(words, "-dM", "-E", "-x", "c", "/dev/null", NULL);
    return answer(options, words);
}

bool macros_define(const char *macros, const char *name)
{
    g_autofree char *definition = g_strdup_printf("#define %s ", name);

    return strstr(macros, definition) != NULL;
}

static GPtrArray *command_for(const Options *options, const CFile *file)
{
    GPtrArray *words = compiler_words(options);

    words_add(words, options->level, NULL);
    words_extend(words, options->machine_flags);
    if (file) {
        /* A warning would be about C that the user has not seen. Fortran has no errno, and looks
         * at floating-point exceptions only when they trap. */
        words_add(words, "-w", "-pipe", "-fno-math-errno",
                  options->plan.trapping ? "-ftrapping-math" : "-fno-trapping-math", NULL);
        words_extend(words, file->compile_flags);
    }
    words_extend(words, options->c_flags);
    return words;
}

static const char *stage_flag(const Options *options)
{
    return options->goal == GOAL_ASSEMBLY ? "-S" : "-c";
}

bool compiler_compile(const Options *options, const CFile *file, const char *output)
{
    GPtrArray *words = command_for(options, file);

    words_add(words, stage_flag(options), "-x", "c", "-", "-o", output, NULL);
    return run_compiler(options, words, file);
}

bool compiler_compile_other(const Options *options, const char *path, const char *output)
{
    GPtrArray *words = command_for(options, NULL);

    words_extend(words, options->cpp_flags);
    words_add(words, stage_flag(options), path, "-o", output, NULL);
    return run_compiler(options, words, NULL);
}

/* libgfortran calls it for REAL(16), on the processors where that is not long double. */
static bool has_quadmath(const Options *options)
{
    GPtrArray *words = compiler_words(options);

    words_add(words, "-print-file-name=libquadmath.a", NULL);
    const char *path = answer(options, words);
    return path && g_path_is_absolute(path);
}

/* Objects do not say what they need, so everything is offered and the linker keeps what is used.
 * -fopenmp names the compiler's own OpenMP library, and glibc's -lm brings the vector functions. */
bool compiler_link(const Options *options, const GPtrArray *inputs, const char *output)
{
    GPtrArray *words = command_for(options, NULL);

    words_extend(words, options->cpp_flags); /* for C sources among the inputs */
    words_extend(words, inputs);
    words_add(words, "-Wl,--as-needed", "-fopenmp",
              options->static_runtime ? "-l:libgfortran.a" : "-lgfortran", NULL);
    if (has_quadmath(options))
        words_add(words, "-lquadmath", NULL);
    words_add(words, "-lm", "-o", output, NULL);
    return run_compiler(options, words, NULL);
}

bool compiler_print_libraries(const Options *options)
{
    const char *macros = compiler_macros(options);

    if (macros)
        printf("-lgfortran %s -lm\n",
               macros_define(macros, "__clang__") ? "-fopenmp=libomp" : "-lgomp");
    return macros != NULL;
}

bool compiler_ask(const Options *options)
{
    GPtrArray *words = compiler_words(options);

    words_extend(words, options->c_flags);
    return run_compiler(options, words, NULL);
}
