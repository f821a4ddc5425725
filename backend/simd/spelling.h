/* The operations of the vector IR, and how an instruction set spells them.
 *
 * All the values of one loop have the same number of lanes. A loop with any 8-byte value takes a
 * set's wide shape, in which 4-byte values fill half a register; other loops take the narrow one,
 * which has no 8-byte types. A shape has one type of mask, whatever was compared. */
#pragma once

#include "analysis/values/value.h"
#include "backend/c/writer.h"

enum { MOST_LANES = 16, MOST_OPERANDS = 4 };

/* Operands are listed in order. An operation belongs to the type of the values it works on: a
 * comparison or a conversion to that of its operands. A lane that a mask leaves out touches no
 * memory. INTEGER arithmetic wraps. */
typedef enum {
    /* Every type; for masks only SPLAT (of a C truth value). */
    VEC_SPLAT,         /* scalar */
    VEC_LOAD,          /* address, unaligned */
    VEC_STORE,         /* address, value */
    VEC_LOAD_MASKED,   /* address, mask: other lanes are 0 */
    VEC_STORE_MASKED,  /* address, value, mask */
    VEC_LOAD_STRIDED,  /* address, stride in elements (a long, of either sign) */
    VEC_STORE_STRIDED, /* address, value, stride: lane by lane, upwards */
    VEC_LOAD_BLOCKS,   /* address, stride in elements between runs of 16 bytes */
    VEC_GATHER,        /* address, I32 offsets in elements */
    VEC_GATHER_MASKED, /* address, offsets, mask: other lanes are 0 */
    VEC_LOOK_UP, /* address, address of a lane's worth of ints, what to take from each: gathered */
    VEC_SCATTER, /* address, value, offsets: the highest lane wins */
    VEC_SCATTER_MASKED, /* address, value, offsets, mask */
    VEC_COMPRESS_STORE, /* address, value, mask: just the chosen lanes, side by side */
    VEC_COMPRESS,       /* value, mask: the chosen lanes first; the others hold anything */
    VEC_EXPAND_LOAD,    /* address, mask: consecutive elements into the chosen lanes; others 0 */
    VEC_FIRST,          /* value: lane 0, as a scalar */
    VEC_SELECT,         /* mask, value where set, value where clear */
    VEC_KEEP,           /* mask, value where set; all zero bits elsewhere */
    VEC_DROP,           /* mask, value where clear; likewise */
    VEC_ADD,
    VEC_SUBTRACT,
    VEC_MULTIPLY,
    VEC_DIVIDE, /* INTEGER: towards zero */
    VEC_NEGATE, /* REAL: flips the sign bit */
    VEC_ABS,
    VEC_MAX, /* a, b: exactly a > b ? a : b, NaNs and zeros too */
    VEC_MIN, /* a, b: exactly a < b ? a : b */
    VEC_LT,  /* comparisons give masks; a NaN makes all but NE false, and raises nothing */
    VEC_LE,
    VEC_EQ,
    VEC_NE,
    VEC_TO_F64, /* conversions, as C makes them */
    VEC_TO_F32,
    VEC_TO_I64,
    VEC_TO_I32,

    /* REAL only. */
    VEC_FMA,  /* a, b, c: a*b + c */
    VEC_FMS,  /* a*b - c */
    VEC_FNMA, /* c - a*b */
    VEC_SQRT,
    VEC_COPYSIGN, /* magnitude, sign */
    VEC_TRUNCATE,
    VEC_FLOOR,
    VEC_CEILING,
    VEC_AS_BITS,   /* the same bits, as the INTEGER type of that size */
    VEC_FROM_BITS, /* and back */

    /* INTEGER only, and AND, OR, XOR, AND_NOT and NOT for masks too. */
    VEC_IOTA, /* 0, 1, 2, ... */
    VEC_AND,
    VEC_OR,
    VEC_XOR,
    VEC_AND_NOT, /* a, b: a and not b */
    VEC_NOT,
    VEC_SHIFT_LEFT,  /* value, counts: a count of the whole width or more, unsigned, gives 0 */
    VEC_SHIFT_RIGHT, /* likewise, filling with zeros */

    /* Masks only. */
    VEC_FIRST_LANES, /* a count, as an int from 0 to the number of lanes: those lanes set */
    VEC_BITS,        /* an unsigned with a bit for each lane, lane 0 lowest */
    VEC_ANY,         /* a C truth value */
    VEC_EITHER,      /* the same of two masks */
    VEC_ALL,

    VEC_OPS
} VectorOp;

typedef struct VectorShape VectorShape;

const VectorShape *shape_of(SimdKind simd, bool wide);
int shape_lanes(const VectorShape *shape);
const char *shape_condition(const VectorShape *shape); /* for `#if` */
const char *shape_c_type(const VectorShape *shape, LaneType type);

/* Each of these returns a C expression that may stand as an argument and that names each operand
 * once, and asks the writer for the headers, definitions and flags that it needs. */
const char *spell(CWriter *writer, const VectorShape *shape, VectorOp op, LaneType type,
                  const char *const *operands);

/* Lane k of the result is lane `lanes[k]` of a followed by b. `b` is NULL if no lane comes from
 * it; `b_is_zero` says that all its bits are 0. Not for masks. Here a and b are plain names, and
 * may be repeated. */
const char *spell_shuffle(CWriter *writer, const VectorShape *shape, LaneType type,
                          const int *lanes, const char *a, const char *b, bool b_is_zero);

/* The cheapest pair of shuffles that parts a followed by b into its even and its odd elements: the
 * order of the pairs within the results. Lane k gets pair `order[k]`. */
const int *shape_pair_order(const VectorShape *shape, LaneType type);

/* For `omp simd`: tells the C compiler of the function's vector forms, if it may use any. */
void declare_vector_math(CWriter *writer, LaneType type, const char *function, int count);

/* A function of C's math library, named as for double ("exp", "pow"), on every lane. */
const char *spell_math(CWriter *writer, const VectorShape *shape, LaneType type,
                       const char *function, int count, const char *const *operands);
