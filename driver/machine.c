/* Choosing the instruction set. The C compiler knows what each -march allows, so it is asked. */
#include "driver/machine.h"

#include "driver/compiler.h"

#ifdef __aarch64__
#define HOST_MACRO "__aarch64__"
#else
#define HOST_MACRO "__x86_64__"
#endif

static const char *simd_of_macros(const char *macros)
{
    if (macros_define(macros, "__AVX512F__") && macros_define(macros, "__AVX512VL__") &&
        macros_define(macros, "__AVX512DQ__") && macros_define(macros, "__AVX512BW__"))
        return "avx512";
    if (macros_define(macros, "__AVX2__") && macros_define(macros, "__FMA__"))
        return "avx2";
    if (macros_define(macros, "__aarch64__") && macros_define(macros, "__ARM_NEON"))
        return "neon";
    return "omp";
}

static bool has_flag(const Options *options, const char *prefix)
{
    for (guint i = 0; i < options->machine_flags->len; i++)
        if (g_str_has_prefix(options->machine_flags->pdata[i], prefix))
            return true;
    return false;
}

static bool is_cross_compiler(const Options *options)
{
    const char *macros = g_getenv("CC") ? compiler_macros(options) : NULL;

    return macros && !macros_define(macros, HOST_MACRO);
}

/* Plain loops too should use all that the processors in view have. NULL leaves it to the compiler.
 */
static const char *implied_march(const Options *options)
{
    if (has_flag(options, "-march=") || has_flag(options, "-mcpu=") ||
        g_strcmp0(options->simd, "neon") == 0)
        return NULL;
    if (g_strcmp0(options->simd, "avx2") == 0)
        return "-march=x86-64-v3";
    if (g_strcmp0(options->simd, "avx512") == 0)
        return "-march=x86-64-v4";
    return is_cross_compiler(options) ? NULL : "-march=native";
}

/* `omp simd` names no instruction set, but is planned for what the processor can do. */
static const Target *portable_for(Arena *arena, const Target *processor)
{
    Target *target = arena_copy(arena, target_named("omp"), sizeof *target);

    target->fma = processor->fma;
    target->vector_math = processor->vector_math;
    return target;
}

bool machine_choose(Options *options)
{
    bool portable = g_strcmp0(options->simd, "omp") == 0;
    const char *simd = portable ? NULL : options->simd, *march = implied_march(options);

    if (march)
        g_ptr_array_insert(options->machine_flags, 0, (char *)march);

    /* Asking takes longer than most translations, so the usual case does without. */
    if (!simd && options->machine_flags->len == 1 && has_flag(options, "-march=native"))
        simd = "native";
    if (!simd && has_flag(options, "-march=armv"))
        simd = "neon"; /* `translate` should need no cross compiler to say so */
    if (!simd) {
        const char *macros = compiler_macros(options);

        if (!macros)
            return false;
        simd = simd_of_macros(macros);
    }
    options->plan.target =
        portable ? portable_for(options->arena, target_named(simd)) : target_named(simd);
    return true;
}
