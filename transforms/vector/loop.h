/* How one loop runs in vectors: all that the planner decided, for the back end to carry out. */
#pragma once

#include "transforms/marks.h"
#include "transforms/options.h"
#include "transforms/vector/contest.h"
#include "transforms/vector/schedule.h"

enum { MOST_COPIES = 8 };

struct VectorLoop {
    const Trip *trip;
    GPtrArray *recurrences; /* of Recurrence */
    Schedule schedule;
    const Contest *contest; /* if all it does is find an extremum and its index; else NULL */
    bool wide;              /* some value has 8 bytes */
    bool cheap_masks;       /* as the target has them */
    int lanes;              /* of a vector */
    int unroll;             /* vectors to a step of the loop */
    bool lockstep;       /* a step's vectors run operation by operation, not one after the other */
    bool guarded;        /* a step may be abandoned to the scalar loop */
    bool single_vectors; /* after the last whole step, single vectors take what they can */
    const Reference
        *aligned;          /* a few scalar trips first bring this one to a vector's edge; or NULL */
    bool long_running;     /* it is not within a threaded nest, and so is worth more code */
    bool masked_tail;      /* the last trips run as a vector with lanes switched off */
    bool overlapping_tail; /* they run in a whole vector, which repeats some trips */
    bool vectors;          /* false if only threads pay */
    bool threads;          /* it runs in pieces */
    Verdict obstacle;      /* to vectors, if there are none */
    double cycles;         /* of a trip, as it will run on one thread: an estimate */
};

const Recurrence *vector_recurrence_at(const VectorLoop *vector, guint index);

const Value *vector_value_at(const VectorLoop *vector, guint id);

/* Whether some live value is of that kind. */
bool vector_has(const VectorLoop *vector, ValueKind kind);

bool vector_packs(const VectorLoop *vector);

/* Whether every scalar that it carries is a reduction. */
bool vector_only_reduces(const VectorLoop *vector);

/* The recurrence that `value` is on, or NULL. */
const Recurrence *vector_recurrence(const VectorLoop *loop, const Value *value);

/* Whether anything in the loop reads the carried value; if not, it is only there to be a result. */
bool vector_reads_carried(const VectorLoop *loop, const Value *carried);

/* The period (interleave.h) at which a load takes whole vectors. It is 0 if the elements in between
 * could be those that another thread stores. */
int vector_load_period(const VectorLoop *loop, const Reference *load);

/* Whether its results are the same wherever the vectors start. */
bool vector_is_exact(const VectorLoop *loop);

/* Whether its result is tested only after the last step: that of a REAL product, or of chains. If
 * it fails, the scalar loop takes all the trips. */
bool is_tested_last(const Recurrence *recurrence);
