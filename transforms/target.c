/* The processors that doall plans for. Caches are those of the smallest common cores. */
#include "transforms/target.h"

#include <glib.h>
#include <string.h>

enum { KIB = 1024 };

static const Target targets[] = {
    {
        .name = "none",
        .simd = SIMD_NONE,
        .registers = 16,
        .level1_bytes = 32 * KIB,
        .level2_bytes = 256 * KIB,
    },
    {
        .name = "omp",
        .simd = SIMD_OMP,
        .vector_bytes = 32,
        .registers = 16,
        .level1_bytes = 32 * KIB,
        .level2_bytes = 256 * KIB,
    },
    {
        .name = "avx2",
        .simd = SIMD_AVX2,
        .vector_bytes = 32,
        .registers = 16,
        .fma = true,
        .vector_math = true,
        .level1_bytes = 32 * KIB,
        .level2_bytes = 256 * KIB,
    },
    {
        .name = "avx512",
        .simd = SIMD_AVX512,
        .vector_bytes = 64,
        .registers = 32,
        .fma = true,
        .cheap_masks = true,
        .vector_math = true,
        .level1_bytes = 32 * KIB,
        .level2_bytes = 1024 * KIB,
    },
    {
        .name = "neon",
        .simd = SIMD_NEON,
        .vector_bytes = 16,
        .registers = 32,
        .fma = true,
        .level1_bytes = 32 * KIB,
        .level2_bytes = 512 * KIB,
    },
};

static const char *native_name(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))
        return "avx512";
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return "avx2";
    return "omp";
#elif defined(__aarch64__)
    return "neon";
#else
    return "omp";
#endif
}

const Target *target_named(const char *name)
{
    if (strcmp(name, "native") == 0)
        name = native_name();
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        if (strcmp(targets[i].name, name) == 0)
            return &targets[i];
    return NULL;
}
