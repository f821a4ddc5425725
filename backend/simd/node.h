/* The nodes of the vector IR, for the code that makes them and the code that writes them. */
#pragma once

#include "backend/simd/ir.h"

typedef enum {
    NODE_TEXT,
    NODE_SCALAR,
    NODE_OP,
    NODE_SHUFFLE,
    NODE_MATH,
    NODE_READ,
    /* Statements. */
    NODE_VARIABLE,
    NODE_ASSIGN,
    NODE_STATEMENT,
    NODE_OPEN,
    NODE_REOPEN,
    NODE_CLOSE,
    NODE_HOIST,
} NodeKind;

struct Vec {
    NodeKind kind;
    VectorOp op;
    LaneType on, type; /* `type` is LANE_TYPES for what is not a vector */
    int count;
    Vec *operands[MOST_OPERANDS];
    int lanes[MOST_LANES];
    const char *text; /* or pattern, or function */
    const char *hint;
    bool invariant;
    bool zero, all_true; /* a constant with no bit set; a constant mask with every lane set */
    const void *stream;  /* of a plain load: loads of one stream differ only in `place` */
    int place;

    /* For writing. */
    int uses;
    int epoch, used_in; /* how many statements precede it, and its last user */
    bool must_name;
    const char *code;
};

struct VecProgram {
    Arena *arena;
    CWriter *writer;
    const VectorShape *shape;
    GPtrArray *nodes;      /* of Vec, in order */
    GPtrArray *invariants; /* likewise */
    int statements;        /* so far */
};
