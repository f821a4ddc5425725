/* What the generated cases of the spelling test share with the program that runs them. */
#pragma once

enum { MOST_LANES = 16 };

typedef enum { F64, F32, I64, I32 } Element;

typedef union {
    double f64[MOST_LANES];
    float f32[MOST_LANES];
    long i64[MOST_LANES];
    int i32[MOST_LANES];
} Lanes;

/* Lane k belongs to base[at[k]]. */
typedef enum { NO_ACCESS, CONTIGUOUS, STRIDED, BLOCKS, INDEXED, PACKED } Access;

typedef struct {
    Lanes a, b, c, out;
    Lanes m, n; /* two masks, as i32 lanes of 0 and 1 */
    int at[MOST_LANES];
    long stride;
    int count, truth;
    unsigned bits; /* of m */
    void *base;
} State;

typedef struct {
    const char *name;
    int lanes;
    Element operand, result;
    Access access;
    int masked;
    int ulps; /* by which the two may differ */
    void (*prepare)(State *s);
    void (*vector)(State *s);
    void (*scalar)(State *s);
} Case;

/* Ends with one that has no name. */
extern const Case cases[];
