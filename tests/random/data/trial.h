/* One call of a random routine: its arguments, and what became of them.
 *
 * record.c makes the calls to gfortran's build and writes a Trial for each. replay.c reads those,
 * and makes the same calls to doall's. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    TRIALS = 24, /* of each routine */
    SIZES = 5,   /* arguments before the variables */
    VARIABLES = 39,
    SCALARS = 3,        /* the last of them */
    CAPACITY = 1 << 20, /* elements of one */
};

typedef enum { F64, F32, I64, I32, I16, I8 } Element;

typedef enum {
    VECTOR,
    MATRIX,
    FACTOR, /* never written, and at most 1 in size, so that recurrences are stable */
    INDEX,  /* from 1 to N + 1 */
    TRUTH,
    PARTS, /* of COMPLEX elements */
} Role;

typedef struct {
    const char *name;
    Element element;
    Role role;
    int relative; /* the variable that it may overlap, as a distance back in the list; or 0 */
} Variable;

extern const Variable variables[VARIABLES];

typedef struct {
    void (*call)(void);
    unsigned seed;
    int depth;     /* of its nests */
    bool fragile;  /* has operations whose results Fortran leaves open for a NaN or a signed zero */
    bool exact;    /* has only operations that give whole numbers from whole numbers */
    bool apart;    /* its arguments must not overlap */
    bool regroups; /* its sums may be taken in any order, even where rounding is strict */
} Routine;

/* Ends with one that has no code. */
extern const Routine routines[];

/* The elements of a variable from the first to the last that the call touched. */
typedef struct {
    long first, end;
    uint64_t bits;  /* a digest, for which all NaNs are alike */
    uint64_t value; /* and both zeros too */
    double sum;     /* of their sizes, each weighted by its place */
    double largest; /* finite size */
} Extent;

typedef struct {
    uint64_t seed;
    int n, m, k, inc, ld; /* the first arguments */
    bool whole;           /* the data are small whole numbers */
    bool special;         /* some are NaN, infinite or -0 */
    bool wide;            /* they range over many orders of magnitude */
    bool runs;            /* neighbours are alike, so that whole vectors take one branch */
    bool faint;      /* matrices are small or sparse, so that solves and sweeps stay in range */
    int overlapping; /* a variable that lies in its relative's storage, or -1 */
    long shift;      /* from the start of that */

    bool defined;     /* the call broke no rule of Fortran, and its results are not left open */
    bool exact;       /* it rounded nothing, and nor would any other order of its operations */
    bool steady;      /* under another rounding it touches the same elements */
    double tolerance; /* of its sums, if another rounding hardly changes them; else 0 */
    Extent extents[VARIABLES];
} Trial;

/* The last step of the SplitMix64 generator. */
static inline uint64_t scramble(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static inline long element_size(int variable)
{
    static const long sizes[] = {[F64] = 8, [F32] = 4, [I64] = 8, [I32] = 4, [I16] = 2, [I8] = 1};

    return sizes[variables[variable].element];
}

/* `bases` has the address of element 0 of each variable. */
void fill(const Trial *trial, char *const *bases, int variable, long first, long end);
char *argument(const Trial *trial, char *const *bases, int variable);
void call(const Routine *routine, const Trial *trial, char *const *bases);
void summarize(Trial *trial, char *const *bases);

/* Prints all the values on standard error if the environment has SHOW_TRIAL=`number`. */
void show(const Trial *trial, int number, char *const *bases);

bool nearly_equal(const Extent *a, const Extent *b, double tolerance);
