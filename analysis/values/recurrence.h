/* Recurrences: the cycles of a value graph, each as a scan over an associative operator.
 *
 * Every trip maps the carried scalars x to `scale (x) x (+) offset`, with a matrix and a vector
 * that do not depend on x. Such maps compose into maps of the same form whenever (x) distributes
 * over (+), so the trips can be combined in any grouping (Kogge and Stone, 1973). */
#pragma once

#include "analysis/values/trip.h"

enum { MOST_CARRIED = 4, LONGEST_LAG = 8 };

/* What must hold for a scan to stand in for the sequential loop. */
typedef enum {
    GUARD_ORDERED = 1,     /* no term is a NaN */
    GUARD_BOUNDED = 2,     /* no result is huge, infinite or NaN */
    GUARD_MODERATE = 4,    /* nor tiny, where an underflow in a product of scales would show */
    GUARD_CONTRACTING = 8, /* the scales do not magnify an error */
    GUARD_POSITIVE = 16,   /* no scale is negative */
    GUARD_RESIDUAL = 32,   /* the source's statements take each result to the next */
    GUARD_SMALL = 64,      /* no INTEGER comes near the number that stands for infinity */
} Guard;

typedef struct {
    ValueKind combine, scale; /* (+) and (x) */
    bool gated;               /* a scale only keeps x or drops it: all bits set, or none */
    bool projective;          /* the state is (x, 1), up to a factor: x -> (a*x + b) / (c*x + d) */
    bool rounds;              /* regrouping changes the last bits of a REAL */
    Guard guard;
} ScanOperator;

/* An entry of a matrix or a vector. NULL is the identity of (+), and this that of (x). */
extern const Value scan_unit;

typedef struct {
    int order; /* the carried scalars */
    int lag; /* 1, or `order` if they only hand one value on for that many trips, from the first */
    const Value *carried[LONGEST_LAG];
    GPtrArray *members;     /* of Value: those on the cycle */
    const ScanOperator *op; /* NULL if the trips do not compose */
    const Value *scale[MOST_CARRIED][MOST_CARRIED], *offset[MOST_CARRIED];
    bool observed;        /* the loop uses the running values, not just the last */
    bool reduction;       /* it does not, and the trips may be taken in any order */
    bool chained;         /* it does not, and the scales are the same in every trip */
    bool exact;           /* every grouping gives the sequential loop's bits */
    const Value *counted; /* for a counter that only places packed elements: when it steps */
    bool counts_down;
} Recurrence;

/* Of Recurrence. Adds their scales and offsets to the graph. */
GPtrArray *recurrences_of(Trip *trip);

/* The one of them that `value` is on, or NULL. */
const Recurrence *recurrence_through(const GPtrArray *recurrences, const Value *value);

/* Whether its running values are computed by composing trips. It may be NULL. */
static inline bool is_scan(const Recurrence *recurrence)
{
    return recurrence && recurrence->op && !recurrence->reduction && !recurrence->counted;
}

/* The rows of its matrix. */
int recurrence_size(const Recurrence *recurrence);

/* For a recurrence of one scalar with one of (+) and (x) only: that operation. Else VALUE_CARRIED.
 */
ValueKind recurrence_sole_operation(const Recurrence *recurrence);

Guard recurrence_guard(const Recurrence *recurrence);

/* The identity of an operation, as a constant. */
const Value *scan_identity(ValueGraph *graph, ValueKind operation, LaneType type);

/* What stands for an absent term. For an INTEGER that is added to, half of the identity. */
const Value *scan_nothing(ValueGraph *graph, const ScanOperator *op, LaneType type);

/* An entry as a node of the graph. */
const Value *scan_scale_value(ValueGraph *graph, const ScanOperator *op, LaneType type,
                              const Value *scale);

/* ---- For recurrences_of ---- */

/* Fills in the scales and offsets if the cycle is of the operator's form. `on_cycle` is by id. */
bool scan_form_match(ValueGraph *graph, const ScanOperator *op, const bool *on_cycle,
                     Recurrence *recurrence);
