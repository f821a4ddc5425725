/* The intrinsic procedures, by their generic names: DSQRT and CSQRT are INTRINSIC_SQRT. */
#pragma once

#include <stdbool.h>

typedef enum {
    /* Numeric and elemental. MAX and MIN take two or more arguments. */
    INTRINSIC_ABS,
    INTRINSIC_MAX,
    INTRINSIC_MIN,
    INTRINSIC_MOD,
    INTRINSIC_MODULO,
    INTRINSIC_SIGN,
    INTRINSIC_DIM,
    INTRINSIC_AINT,
    INTRINSIC_ANINT,
    INTRINSIC_NINT,
    INTRINSIC_FLOOR,
    INTRINSIC_CEILING,
    INTRINSIC_AIMAG,
    INTRINSIC_CONJG,
    INTRINSIC_MERGE,
    INTRINSIC_SQRT,
    INTRINSIC_EXP,
    INTRINSIC_LOG,
    INTRINSIC_LOG10,
    INTRINSIC_SIN,
    INTRINSIC_COS,
    INTRINSIC_TAN,
    INTRINSIC_ASIN,
    INTRINSIC_ACOS,
    INTRINSIC_ATAN,
    INTRINSIC_ATAN2,
    INTRINSIC_SINH,
    INTRINSIC_COSH,
    INTRINSIC_TANH,
    INTRINSIC_ERF,
    INTRINSIC_ERFC,

    /* Bits. */
    INTRINSIC_IAND,
    INTRINSIC_IOR,
    INTRINSIC_IEOR,
    INTRINSIC_NOT,
    INTRINSIC_ISHFT,

    /* Characters. */
    INTRINSIC_LEN,
    INTRINSIC_LEN_TRIM,
    INTRINSIC_INDEX,
    INTRINSIC_CHAR,
    INTRINSIC_ICHAR,

    /* Written by the planner only. */
    INTRINSIC_FMA,       /* (A, B, C): A*B + C, rounded once */
    INTRINSIC_APART,     /* (A1, A2, B1, B2), all variables or elements: whether the storage from
                          * A1 to A2 and that from B1 to B2, ends included and in either order,
                          * share no byte. Only addresses are taken. */
    INTRINSIC_SAME_BITS, /* (X, Y) */
    INTRINSIC_THREADS,   /* (): how many threads a parallel loop would get here; 1 within one */
} Intrinsic;

/* The generic name, in upper case. */
const char *intrinsic_name(Intrinsic intrinsic);

/* Whether it changes nothing, and its result depends on its arguments alone. */
bool intrinsic_is_pure(Intrinsic intrinsic);
