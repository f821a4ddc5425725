/* An instruction set as data: tables of patterns of C, and of the instructions that move lanes.
 *
 * In a pattern, `$1` to `$4` are the operands, `<name>` is the pattern of that name for the same
 * type, and `<i32.name>` is that for another type of the same shape. A pattern that takes operands
 * is followed by them: `<store>(lanes, $1)`. Two names are built in: `<lanes>` is their number, and
 * `<each>(x[#])` is the list `x[0], x[1], ...`.
 *
 * A pattern of whole lines is the body of a function, which is written to the C file when it is
 * first needed. The row `name()` has its heading, in which `$1` is the function's name. */
#pragma once

#include "backend/simd/spelling.h"

/* The types of both shapes, as a set. The wide shape's 4-byte types fill half a register. */
typedef enum {
    F64 = 1 << LANE_F64,
    HALF_F32 = 1 << LANE_F32,
    I64 = 1 << LANE_I64,
    HALF_I32 = 1 << LANE_I32,
    WIDE_MASK = 1 << LANE_MASK,
    F32 = HALF_F32 << LANE_TYPES,
    I32 = HALF_I32 << LANE_TYPES,
    NARROW_MASK = WIDE_MASK << LANE_TYPES,

    FLOATS = F32 | HALF_F32,
    INTS = I32 | HALF_I32,
    REALS = F64 | FLOATS,
    INTEGERS = I64 | INTS,
    NUMBERS = REALS | INTEGERS,
    MASKS = WIDE_MASK | NARROW_MASK,
    ALL = NUMBERS | MASKS,
    WIDE = F64 | I64,
    NARROW = F32 | I32,
    FULL = WIDE | NARROW,
    HALF = HALF_F32 | HALF_I32,
} Types;

/* The first row with the name and the type holds. A table ends with a row that has no name. */
typedef struct {
    const char *name;
    Types types;
    const char *pattern;
} Row;

/* What an instruction can make of vectors x and y. A block is 16 bytes of one. */
typedef enum {
    MOVE_BLEND,          /* each lane from x or from y */
    MOVE_LOW_HIGH,       /* the low half of x and the high half of y */
    MOVE_BROADCAST,      /* one lane of x, everywhere */
    MOVE_PERMUTE,        /* any lanes of x */
    MOVE_PERMUTE_TWO,    /* any lanes of x and y */
    MOVE_SLIDE,          /* consecutive lanes of x followed by y */
    MOVE_EVENS,          /* the even lanes of x followed by y */
    MOVE_ODDS,           /* the odd ones */
    MOVE_BLOCKS,         /* any blocks of x and y, or zeros */
    MOVE_BLOCK_PERMUTE,  /* within each block: any lanes of x */
    MOVE_BLOCK_PICK,     /* within each block: half from any lanes of x, then half from y */
    MOVE_BLOCK_SLIDE,    /* within each block: consecutive lanes of x followed by y */
    MOVE_BLOCK_ZIP_LOW,  /* within each block: the low halves of x and y, interleaved */
    MOVE_BLOCK_ZIP_HIGH, /* the high halves */
} Movement;

/* In the pattern, x and y are `$1` and `$2`. The choice of lanes is `$3` as an immediate operand,
 * and `$4` as a list. A table ends with a row that has no pattern. */
typedef struct {
    Movement movement;
    Types types;
    int cost; /* about its latency in half cycles */
    const char *pattern;
} Shuffle;

typedef struct {
    const char *condition; /* for `#if` */
    const char *header;
    const char *const *flags; /* for the C compiler; ends with NULL */
    int bytes;                /* of a register */
    const Row *rows;
    const Row *family_rows; /* those shared with related sets, or NULL */
    const Shuffle *shuffles;
    const char *const *vector_math; /* the functions that libmvec has for it; ends with NULL */
    bool pairs_by_block;            /* even and odd lanes are cheaply parted only within blocks */
} InstructionSet;

struct VectorShape {
    const InstructionSet *set;
    bool wide;
};

extern const InstructionSet avx2_set, avx512_set, neon_set;
extern const Row x86_rows[];
extern const char *const x86_vector_math[];

/* What holds for every set, unless its own tables say otherwise. */
extern const Row portable_rows[];

Types shape_type(const VectorShape *shape, LaneType type);

/* Asks for a function of `count` vectors, a and b, that returns `value`. Returns its name. */
const char *define_function(CWriter *writer, const VectorShape *shape, LaneType type,
                            const char *job, int count, const char *value);

/* The C that a pattern stands for. */
const char *pattern_expand(CWriter *writer, const VectorShape *shape, LaneType type,
                           const char *pattern, const char *const *operands);
