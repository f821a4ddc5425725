/* How one loop, or one statement, is to run on the ranks. */
#pragma once

#include "backend/mpi/layout.h"
#include "transforms/nest/reduction.h"
#include "transforms/verdict.h"

/* A loop whose trips are shared out by one subscript of the nest's home. */
typedef struct {
    const Stmt *loop;
    int dimension;
    int64_t slope;
    const Expr *offset;
    const Expr *first, *last, *step; /* that cover all its trips throughout the nest */
    bool dealt;                      /* cyclically, so that it is to count the rank's trips */
    bool varies;                     /* its bounds change within the nest */
} Cut;

/* What the references of a window touch along one dimension: `slope` times the variable of a cut,
 * plus `low` to `high`. NULL ends stand for those of the array. */
typedef struct {
    const Cut *cut; /* or NULL */
    int64_t slope;
    const Expr *low, *high;
    const Expr *least, *greatest; /* of the whole subscript, on any rank */
} Reach;

typedef enum { STORE_NOTHING, STORE_ALL, STORE_CHANGES, STORE_SUMS } Storing;

/* The elements of one array that a rank has at hand while the nest runs. */
typedef struct {
    const Symbol *array, *view;
    GPtrArray *accesses; /* of Access: those that it serves */
    Reach reads[MOST_MAPPED_DIMENSIONS], writes[MOST_MAPPED_DIMENSIONS];
    Storing storing;
    bool copy;   /* another window writes the array, and this one keeps the old values */
    bool packed; /* a procedure counts on the order of its elements */
} Window;

typedef struct Scan Scan;

typedef struct {
    Sharing sharing;
    const Stmt *root;
    const Access *home; /* NULL if every rank runs it, or the first */
    Cut cuts[MOST_MAPPED_DIMENSIONS];
    int count;
    bool pinned[MOST_MAPPED_DIMENSIONS]; /* the home's subscript there does not change */

    GArray *reductions; /* of Reduction */
    GPtrArray *carried; /* of Symbol: scalars that go from rank to rank */
    GPtrArray *shared;  /* of Symbol: scalars whose last value every rank needs */
    GPtrArray *outputs; /* of Symbol: plain arrays whose new elements every rank needs */
    const Scan *scan;

    int uncovered;    /* the home's distributed dimensions that are neither cut nor pinned */
    int unfollowed;   /* those among them whose subscripts follow no loop */
    Verdict obstacle; /* to covering the first of them */
    GPtrArray *windows;
} Nest;

Nest *nest_new(Spmd *spmd, Sharing sharing, const Stmt *root);

/* Adds the statements that describe the nest to the runtime, and the note on it. */
Note *emit_description(Spmd *spmd, const Nest *nest, Block *out);

/* Adds those that end it. */
void emit_end(Spmd *spmd, const Nest *nest, Block *out);

/* Adds all that runs a loop. */
void emit_nest(Spmd *spmd, const Nest *nest, Block *out);
