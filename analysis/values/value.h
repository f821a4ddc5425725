/* The value graph of a loop: one trip as a graph of operations, with no scalars and no branches
 * left in it. What one trip hands to the next closes a cycle through a VALUE_CARRIED. */
#pragma once

#include "analysis/access.h"

typedef enum { LANE_F64, LANE_F32, LANE_I64, LANE_I32, LANE_MASK, LANE_TYPES } LaneType;

typedef enum {
    VALUE_CONSTANT, /* real, or integer for the other types */
    VALUE_UNIFORM,  /* expr, the same in every lane; if evaluating it may fault, a condition */
    VALUE_INDEX,    /* the DO variable */
    VALUE_ACTIVE,   /* true in the lanes that hold a trip */
    VALUE_CARRIED,  /* symbol's value when the trip starts: the previous trip's `next` */

    VALUE_LOAD,  /* reference; the condition */
    VALUE_STORE, /* reference; the condition, the value and, for a COMPLEX, its imaginary part */
    VALUE_BAIL,  /* the condition under which a trip does what the graph leaves out */

    /* Inner loops and IFs that all lanes run alike, and the scalars that change within them. */
    VALUE_BEGIN, /* stmt: a DO or an IF, with uniform expressions and no body; the condition */
    VALUE_ELSE,
    VALUE_END,
    VALUE_VARIABLE, /* its first value */
    VALUE_UPDATE,   /* the variable, its new value */
    VALUE_READ,     /* the variable, and the updates that it may show */

    /* Operations, as VectorOp defines them. */
    VALUE_ADD,
    VALUE_SUBTRACT,
    VALUE_MULTIPLY,
    VALUE_DIVIDE,
    VALUE_FMA,
    VALUE_NEGATE,
    VALUE_ABS,
    VALUE_MAX,
    VALUE_MIN,
    VALUE_SQRT,
    VALUE_COPYSIGN,
    VALUE_TRUNCATE,
    VALUE_FLOOR,
    VALUE_CEILING,
    VALUE_AND,
    VALUE_OR,
    VALUE_XOR,
    VALUE_NOT,
    VALUE_SHIFT_LEFT,
    VALUE_SHIFT_RIGHT,
    VALUE_LT,
    VALUE_LE,
    VALUE_EQ,
    VALUE_NE,
    VALUE_SELECT,
    VALUE_CONVERT,
    VALUE_MATH, /* function */
} ValueKind;

typedef struct Value Value;

/* How the elements that successive trips touch lie in memory. */
typedef enum {
    LAYOUT_FIXED,      /* one element */
    LAYOUT_ASCENDING,  /* neighbours */
    LAYOUT_DESCENDING, /* neighbours, downwards */
    LAYOUT_STRIDED,    /* evenly spaced */
    LAYOUT_INDEXED,    /* anywhere */
    LAYOUT_PACKED,     /* neighbours, for just the trips that step a counter */
} Layout;

typedef struct {
    const Expr *formula; /* of the DO variable, uniform values and carried scalars; or NULL */
    const Expr *slope;   /* its growth in one trip, if that is uniform; else NULL */
    const Value *index;  /* its value, if it has no slope */
} Subscript;

typedef struct {
    const Symbol *array;
    const Subscript *subscripts;
    Layout layout;
    int part;           /* of a COMPLEX element that is loaded: 1 for the imaginary part */
    GArray *accesses;   /* of Access: the references of the source that this one serves */
    const Expr *source; /* the first of them */
} Reference;

struct Value {
    ValueKind kind;
    LaneType type;
    int id; /* its place in the graph's list */
    int count;
    const Value **operands;
    bool invariant;     /* the same in every trip, and safe to compute before the first */
    bool live;          /* something that the loop does depends on it */
    bool any_order;     /* a MAX or MIN intrinsic, whose result for a NaN Fortran leaves open */
    const Value *after; /* a VALUE_BAIL that protects it from faulting; or NULL */
    const Value *next;
    const Symbol *symbol; /* the first scalar that held it; or NULL */
    const Expr *expr;
    const Stmt *stmt; /* where it was first computed */
    Reference *reference;
    const char *function; /* of C's math library */
    double real;
    int64_t integer;
};

typedef struct {
    Arena *arena;
    GPtrArray *values;  /* of Value, operands first; effects in the source's order */
    GPtrArray *visible; /* those that an equal operation may stand for */
    const Stmt *stmt;   /* being added */
    bool contract;      /* new multiply-adds may be fused */
} ValueGraph;

ValueGraph *value_graph_new(Arena *arena, bool contract);

/* LANE_TYPES if no lane holds the type. A LOGICAL is a mask. */
LaneType lane_type(Type type);
bool lane_is_real(LaneType type);
int lane_bytes(LaneType type);
LaneType lane_bits(LaneType type); /* the INTEGER type of the same size */

/* A node that stands for nothing but itself. */
Value *value_new(ValueGraph *graph, ValueKind kind, LaneType type, int count,
                 const Value *const *operands);

/* These share equal nodes, and simplify where that is exact. */
const Value *value_share(ValueGraph *graph, Value wanted);
const Value *value_constant(ValueGraph *graph, LaneType type, double value);
const Value *value_integer(ValueGraph *graph, LaneType type, int64_t value);
const Value *value_unary(ValueGraph *graph, ValueKind kind, const Value *a);
const Value *value_binary(ValueGraph *graph, ValueKind kind, const Value *a, const Value *b);
const Value *value_fma(ValueGraph *graph, const Value *a, const Value *b, const Value *c);
const Value *value_select(ValueGraph *graph, const Value *condition, const Value *a,
                          const Value *b);
const Value *value_convert(ValueGraph *graph, LaneType type, const Value *a);

bool value_is(const Value *value, double constant); /* for masks, 1 is true */

/* Marks `value` and all that it is computed from, in this trip and earlier ones. */
void value_keep(const Value *value);

/* By id: whether a value is computed from `source` within one trip, or is `source`. */
const bool *values_from(const ValueGraph *graph, const Value *source);

/* Whether computing the value for a trip that the source does not make could stop the program. */
bool value_may_fault(const Value *value);

/* Whether a load or a division that nothing needs depends on the scalar. The source's own
 * statements take the trips that vectors leave, and compute even those: so they must see the value
 * that the scalar has in the source. */
bool steers_an_idle_fault(const ValueGraph *graph, const Value *carried);
