/* The C compiler's command lines. It reads the translation from its standard input. */
#include "driver/compiler.h"

#include <stdio.h>
#include <string.h>

#include "driver/mpi.h"
#include "driver/output.h"
#include "driver/process.h"
#include "driver/progress.h"
#include "driver/scratch.h"

/* While CMake tries a Fortran compiler, it leaves only the first word of CC="ccache gcc". */
static GPtrArray *compiler_words(const Options *options)
{
    const char *chosen = g_getenv("CC");
    GPtrArray *words = arena_list(options->arena);

    if (chosen && *chosen && !words_split(options->arena, words, chosen))
        words_add(words, chosen, NULL); /* it will fail to start, by this name */
    if (words->len == 0 || (words->len == 1 && g_str_has_suffix(words->pdata[0], "ccache")))
        words_add(words, "cc", NULL);
    return words;
}

/* `output` is the file that it writes, or NULL. */
static bool run_compiler(const Options *options, GPtrArray *words, const char *output)
{
    return process_run(&(Process){.words = words, .show = options->verbose, .product = output});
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
        /* Fortran looks at floating-point exceptions only when they trap. */
        words_add(words, "-pipe", options->plan.trapping ? "-ftrapping-math" : "-fno-trapping-math",
                  NULL);
        words_extend(words, file->compile_flags);
    }
    words_extend(words, options->c_flags);
    return words;
}

static const char *stage_flag(const Options *options)
{
    return options->goal == GOAL_ASSEMBLY ? "-S" : "-c";
}

/* <immintrin.h> declares every x86 extension, and takes several times longer to read than a typical
 * routine takes to compile. These flags read only the parts for one instruction set, and mark the
 * whole as read, by gcc's name and by clang's. NULL if the file has no use for them. */
static const char *header_shortcut(const Options *options, const CFile *file)
{
#define AVX2_PARTS                             \
    "-D_IMMINTRIN_H_INCLUDED -D__IMMINTRIN_H " \
    "-include smmintrin.h -include avxintrin.h -include avx2intrin.h -include fmaintrin.h"
    if (!strstr(file->text->str, "#include <immintrin.h>"))
        return NULL;
    if (options->plan.target->simd == SIMD_AVX2)
        return AVX2_PARTS;
    return AVX2_PARTS " -include avx512fintrin.h -include avx512vlintrin.h "
                      "-include avx512bwintrin.h -include avx512dqintrin.h "
                      "-include avx512vlbwintrin.h -include avx512vldqintrin.h";
#undef AVX2_PARTS
}

/* `messages` is set to what the compiler says. A function that C would have to guess at is an
 * error, for the guess could be wrong. */
static bool compile_with(const Options *options, const CFile *file, const char *flags,
                         const char *output, GString *messages)
{
    GPtrArray *words = command_for(options, file);
    G_GNUC_UNUSED g_autoptr(Progress) progress =
        options->verbose ? NULL : progress_start("compiling the C");

    g_string_truncate(messages, 0);
    words_split(options->arena, words, flags);
    words_add(words, "-Werror=implicit-function-declaration", stage_flag(options), "-x", "c", "-",
              "-o", output, NULL);
    return process_run(&(Process){.words = words,
                                  .input = file->text,
                                  .errors = messages,
                                  .show = options->verbose,
                                  .product = output});
}

/* The shortcut leans on how the headers are arranged. Where they differ it ends in an error, never
 * in other code, and the file is compiled again as it stands. Mere warnings are dropped: they
 * would be about C that the user has not seen. */
bool compiler_compile(const Options *options, const CFile *file, const char *output)
{
    const char *shortcut = header_shortcut(options, file);
    GString *messages = arena_string(options->arena);

    if ((shortcut && compile_with(options, file, shortcut, output, messages)) ||
        compile_with(options, file, "", output, messages))
        return true;
    fputs(messages->str, stderr);
    return false;
}

static bool add_mpi_headers(const Options *options, const char *folder, bool source,
                            GPtrArray *words)
{
    Output files[MPI_FILES];

    if (!folder)
        return false;
    mpi_runtime_files(options->arena, folder, files);
    return write_outputs(files, source ? MPI_FILES : 1) &&
           mpi_add_compile_flags(options, folder, words);
}

bool compiler_compile_other(const Options *options, const char *path, const char *output)
{
    GPtrArray *words = command_for(options, NULL);

    words_extend(words, options->cpp_flags);
    words_add(words, stage_flag(options), path, "-o", output, NULL);
    if (!options->dialect.hpf)
        return run_compiler(options, words, output);

    g_auto(ScratchFolder) folder = scratch_folder_new();
    return add_mpi_headers(options, folder.path, false, words) &&
           run_compiler(options, words, output);
}

static bool has_library(const Options *options, const char *file)
{
    GPtrArray *words = compiler_words(options);

    words_add(words, arena_printf(options->arena, "-print-file-name=%s", file), NULL);
    const char *path = answer(options, words);
    return path && g_path_is_absolute(path);
}

/* The runtime spends its time in memcpy and in MPI, so it is compiled quickly. */
static bool add_mpi_runtime(const Options *options, const char *folder, GPtrArray *link)
{
    GPtrArray *words = compiler_words(options);
    const char *object = folder ? arena_printf(options->arena, "%s/doall_hpf.o", folder) : NULL;

    if (!add_mpi_headers(options, folder, true, link) ||
        !mpi_add_compile_flags(options, folder, words))
        return false;
    words_extend(words, options->c_flags);
    words_add(words, "-O1", "-fopenmp", "-w", "-c",
              arena_printf(options->arena, "%s/doall_hpf.c", folder), "-o", object, NULL);
    words_add(link, object, "-lgfortran", NULL);
    if (has_library(options, "libscalapack-openmpi.so"))
        words_add(link, "-lscalapack-openmpi", NULL);
    return mpi_add_link_flags(options, link) && run_compiler(options, words, object);
}

/* Once a program has threads, libgfortran calls these. It refers to them weakly, so that a static
 * link would leave them out and the calls would go to address 0. */
static const char thread_functions[] =
    "-Wl,-u,pthread_create,-u,pthread_join,-u,pthread_self,-u,pthread_key_create,"
    "-u,pthread_key_delete,-u,pthread_getspecific,-u,pthread_setspecific,-u,pthread_mutex_init,"
    "-u,pthread_mutex_destroy,-u,pthread_mutex_lock,-u,pthread_mutex_trylock,"
    "-u,pthread_mutex_unlock,-u,pthread_cond_init,-u,pthread_cond_destroy,-u,pthread_cond_wait,"
    "-u,pthread_cond_broadcast";

/* Objects do not say what they need, so everything is offered and the linker keeps what is used.
 * -fopenmp names the compiler's own OpenMP library, and glibc's -lm brings the vector functions. */
bool compiler_link(const Options *options, const GPtrArray *inputs, const char *output)
{
    GPtrArray *words = command_for(options, NULL);

    /* CMake and Autoconf learn the run-time libraries from the linker's own command line. */
    if (options->verbose)
        words_add(words, "-v", NULL);
    words_extend(words, options->cpp_flags); /* for C sources among the inputs */
    words_extend(words, inputs);
    words_add(words, "-Wl,--as-needed", "-fopenmp",
              options->static_runtime ? "-l:libgfortran.a" : "-lgfortran", NULL);
    if (options->static_runtime)
        words_add(words, thread_functions, NULL);
    /* libgfortran calls it for REAL(16), on the processors where that is not long double. */
    if (has_library(options, "libquadmath.a"))
        words_add(words, "-lquadmath", NULL);
    words_add(words, "-lm", "-o", output, NULL);
    if (!options->dialect.hpf)
        return run_compiler(options, words, output);

    g_auto(ScratchFolder) folder = scratch_folder_new();
    return add_mpi_runtime(options, folder.path, words) && run_compiler(options, words, output);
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
