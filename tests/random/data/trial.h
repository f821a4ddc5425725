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
    VARIABLES = 25,
    SCALARS = 3,        /* the last of them */
    CAPACITY = 1 << 20, /* elements of one */
};

typedef enum { F64, F32, I64, I32, TRUTH, INDEX, PARTS /* of a COMPLEX*16 */ } Element;

typedef struct {
    const char *name;
    Element element;
    bool factor;  /* never written, and at most 1 in size, so that recurrences are stable */
    int relative; /* the variable that it may overlap, as a distance back in the list; or 0 */
} Variable;

extern const Variable variables[VARIABLES];

typedef struct {
    void (*call)(void);
    unsigned seed;
    int depth;    /* of its nests */
    bool fragile; /* has operations whose results Fortran leaves open for a NaN or a signed zero */
    bool exact;   /* has only operations that give whole numbers from whole numbers */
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
    int overlapping;      /* a variable that lies in its relative's storage, or -1 */
    long shift;           /* from the start of that */

    bool defined;     /* the call broke no rule of Fortran, and its results are not left open */
    bool exact;       /* it rounded nothing, and nor would any other order of its operations */
    bool steady;      /* under another rounding it touches the same elements */
    double tolerance; /* of its sums, if another rounding hardly changes them; else 0 */
    Extent extents[VARIABLES];
} Trial;

uint64_t scramble(uint64_t x);
long element_size(int variable);

/* `bases` has the address of element 0 of each variable. */
void fill(const Trial *trial, char *const *bases, int variable, long first, long end);
char *argument(const Trial *trial, char *const *bases, int variable);
void call(const Routine *routine, const Trial *trial, char *const *bases);
void summarize(Trial *trial, char *const *bases);

/* Prints all the values on standard error if the environment has SHOW_TRIAL=`number`. */
void show(const Trial *trial, int number, char *const *bases);

bool nearly_equal(const Extent *a, const Extent *b, double tolerance);
