/* The problem that a layout solves. Its variables are the offsets of arrays and of statements. */
#pragma once

#include "backend/machines/placement/placement.h"

/* A place at which values of an array are made or wanted. Its displacement is `rest` plus the
 * variable's value. */
typedef struct {
    int variable;
    Displacement rest;
    const Reference *reference; /* NULL for the array's home */
    int source_count;           /* none, if it only makes values */
    int *sources;               /* the pins that it gets values from, rising */
    int64_t *edges;             /* for each, as Source.edge */
} Pin;

/* One array in one sweep. The first pin is the home as the sweep finds it, and the last is the
 * home as the sweep must leave it. */
typedef struct {
    int sweep, home;
    int count;
    Pin *pins;
} Flow;

/* What one pin needs of another. */
typedef struct {
    int source, sink;
    int64_t edge;
} Need;

/* Pins of one class have one displacement. Lists the shifts that the first `known` pins need, with
 * the edges if `with_edges`. `needs` is of Need. */
void flow_needs(const Flow *flow, const int *classes, int known, bool with_edges, GArray *needs);

/* The class of each pin, given the variables' values. */
void flow_classes(const Flow *flow, const int64_t *values, int64_t period, int *classes);

bool same_varying(Displacement a, Displacement b);

typedef struct {
    Ring ring;
    const GArray *flows;
    int variables, arrays; /* the arrays' offsets come first */
    const bool *fixed;     /* by variable: its value is given */
} Problem;

/* Sets the values that are not fixed, so that the shifts are fewest. Returns whether that is sure.
 */
bool problem_solve(const Problem *problem, int64_t *values);

/* Lowers the shifts that these values need, with no promise of the fewest. */
void problem_improve(const Problem *problem, int64_t *values);
