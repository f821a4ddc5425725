/* A loop nest as sets of integer points: when each reference runs, and what its subscripts are. */
#pragma once

#include "analysis/model/symbolic.h"
#include "analysis/region.h"

/* The body of a loop, an arm of an IF or a SELECT, or the elements that a call touches. */
typedef struct Scope Scope;
struct Scope {
    const Scope *outer; /* NULL for the body of the modelled loop */
    const Stmt *stmt;
    int height;             /* the number of scopes around it */
    int depth;              /* the number of DO loops around its statements */
    int level;              /* of what they compute: the depth, or LEVEL_ERRATIC */
    const Formula *context; /* holds whenever they run */
    bool vague;             /* ...and may hold when no input would make them run */
    bool data_dependent;    /* it lies under a condition that the context does not express */
    const Formula *own;     /* what it adds to the context of `outer` */
    bool complete;          /* it is entered whenever `outer` runs and that holds */
    bool cut_short;         /* an EXIT or a CYCLE may end a trip of this loop early */

    /* Of a DO loop. */
    Linear first, last, index;
    Linear position; /* rises by `step` from trip to trip */
    int64_t step;
    bool shifting; /* positions in different executions of the loop cannot be compared */

    /* Of an arm. */
    int choice_level; /* that of the condition */
};

typedef struct {
    Access access;
    const Scope *scope;
    const Linear *subscripts; /* one for each dimension; NULL if it may touch any element */
    bool section; /* an argument: the first subscript counts on, past its dimension if need be */
} Reference;

typedef struct {
    Arena *arena;
    const Region *region;
    Symbolic *symbolic;
    GArray *references; /* of Reference, in the order of the text; none for a DO variable within
                         * its loop */
    const Stmt *opaque; /* see DepGraph */
    bool unstructured;  /* it holds a label, so the text's order is not that of execution */
    bool vague;         /* some jump makes every context wider than the truth */
} Model;

/* Models one execution of a DO loop of the region. What the region tests, and the loops, conditions
 * and assignments around the loop, are part of every context. */
Model *model_of(Arena *arena, const Region *region, const Stmt *loop);

/* Models all of the region's body, as the one trip of a loop that is made for the purpose. */
Model *model_of_region(Arena *arena, const Region *region);

/* What the reference's context and subscripts rest on. */
Support support_of(const Model *model, const Reference *reference);

/* Its context, with the definitions of that support. */
const Formula *domain_of(const Model *model, const Reference *reference);

/* The innermost scope around both. */
const Scope *scope_common(const Scope *a, const Scope *b);
