/* What the planner knows of a processor. */
#pragma once

#include <stdbool.h>

typedef enum { SIMD_NONE, SIMD_OMP, SIMD_AVX2, SIMD_AVX512, SIMD_NEON } SimdKind;

typedef struct {
    const char *name; /* as --simd spells it */
    SimdKind simd;
    int vector_bytes; /* for SIMD_OMP, a guess; 0 for SIMD_NONE */
    int registers;    /* vector registers */
    bool fma;         /* multiply-add is one instruction */
    bool cheap_masks; /* a masked store costs little more than a plain one */
    bool vector_math; /* EXP, SIN and their kin have vector forms */
    int level1_bytes; /* data cache of one core, at the least */
    int level2_bytes;
} Target;

/* NULL if there is none of that name. "native" is the best that this processor runs. */
const Target *target_named(const char *name);
