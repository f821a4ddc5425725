/* Memory-based dependences between the references of a loop. */
#pragma once

#include "analysis/access.h"
#include "analysis/region.h"

typedef enum { DEP_TRUE, DEP_ANTI, DEP_OUTPUT, DEP_INPUT } DepKind;

/* A set of directions. DIR_LESS: the source's iteration comes first. */
typedef enum { DIR_LESS = 1, DIR_EQUAL = 2, DIR_GREATER = 4, DIR_ANY = 7 } Direction;

typedef struct {
    const Stmt *loop;
    Direction direction;
    bool constant;    /* the distance is one whole number */
    int64_t distance; /* in trips */
} DepLevel;

/* One direction vector between two references. */
typedef struct {
    DepKind kind;
    const Access *source, *sink;
    bool exact; /* proven to be possible, not assumed */
    int depth;  /* the loops around both references, from the graph's own loop inwards */
    const DepLevel *levels;
} Dependence;

typedef struct {
    const Stmt *loop;
    GPtrArray *edges;   /* of Dependence */
    const Stmt *opaque; /* the first statement whose effects the edges do not cover (I/O, an unknown
                         * call, a branch that leaves the loop or is not structured); or NULL */
    bool over_budget;   /* some edges are assumed because the exact test cost too much */
} DepGraph;

/* What to look for beyond true, anti and output dependences on arrays. DEPS_PATIENT, for
 * reports, tries longer before it assumes one. */
typedef enum { DEPS_ARRAYS = 0, DEPS_SCALARS = 1, DEPS_INPUT = 2, DEPS_PATIENT = 4 } DepScope;

/* The dependences within one execution of `loop`, which lies in the region's body: loops around it
 * stand still. The region's tests are taken to hold. DO variables are left out, unless they are
 * also used outside their loops. Within a DO WHILE or among labels, where the order of the text
 * says nothing, a dependence that no DO loop carries is given in both directions. */
const DepGraph *dependences_of(const Region *region, const Stmt *loop, DepScope scope);

const char *dep_kind_name(DepKind kind);
const char *dep_kind_noun(DepKind kind); /* "antidependence" */

/* The entry for `loop`; NULL if it is not around both references. */
const DepLevel *dep_level(const Dependence *dep, const Stmt *loop);
bool dep_may_be(const Dependence *dep, const Stmt *loop, Direction direction);

/* Whether it may join different trips of `loop` in one trip of every loop outside it. */
bool dep_carried_by(const Dependence *dep, const Stmt *loop);

/* "the true dependence from V(I) to V(I-1) at distance 1" */
const char *dep_describe(Arena *arena, const Dependence *dep);
