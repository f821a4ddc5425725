/* From a loop's value graph to the vector IR. One step of the vector loop is a few vectors of
 * trips, called its copies. */
#pragma once

#include "backend/simd/order.h"
#include "transforms/vector/loop.h"

/* C for the buffer in which packed elements wait, and for their number. NULL if they do not. */
typedef struct {
    const char *buffer, *count;
} Staging;

typedef struct {
    Arena *arena;
    CWriter *writer;
    VecProgram *program;
    const VectorShape *shape;
    const VectorLoop *loop;
    int lanes;
    LaneOrder order;            /* of the trips in a vector */
    Vec *(*state)[MOST_COPIES]; /* by id of a carried value: its variable; a reduction's, by copy */
    Staging *staged;            /* by id of a packing store, or of its counter */

    /* The step being lowered. */
    int copies;
    Vec *active;                 /* the lanes that hold a trip */
    Vec *(*values)[MOST_COPIES]; /* by id, then by copy */
    Vec **handed_on;             /* by id of a carried value: what its variable is to become */
} Lowering;

Lowering *lowering_new(CWriter *writer, const VectorShape *shape, const VectorLoop *loop);

Vec *lowered(const Lowering *lowering, const Value *value, int copy);

/* A constant, a uniform value, the index or an operation, once its operands are lowered. */
Vec *lower_pure(const Lowering *lowering, const Value *value, int copy);
Vec *lower_operation(const Lowering *lowering, ValueKind kind, Vec *a, Vec *b);

/* The lanes in which an access or a bail takes place. */
Vec *lowered_condition(const Lowering *lowering, const Value *value, int copy);

/* The same, where all that matters is whether there is such a lane: a step has at least one trip.
 */
Vec *lowered_reach(const Lowering *lowering, const Value *value, int copy);

/* C for a scalar, in every lane. It is evaluated only if some lane of the mask is set. */
Vec *lower_spread(const Lowering *lowering, LaneType type, const char *scalar, Vec *mask);

/* 0, 1, 2, ... by trip. */
Vec *lower_iota(const Lowering *lowering, LaneType type);

/* In lower case, for naming vectors. */
const char *lower_hint(const Lowering *lowering, const Symbol *symbol, const char *suffix);
