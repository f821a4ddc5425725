/* One trip of a loop as a value graph. */
#pragma once

#include "analysis/region.h"
#include "analysis/values/reference.h"

typedef struct {
    const GPtrArray *overrun; /* as a region has it */
    bool contract;            /* fuse multiply-adds, as expr_contract does */
    const GPtrArray *rare;    /* of Stmt: assignments to leave out, behind a VALUE_BAIL; or NULL */
    const GPtrArray *results; /* of Symbol, for a loop that is not in the region; else NULL */
} TripOptions;

typedef struct {
    const Stmt *loop;
    int64_t step;
    ValueGraph *graph;
    GPtrArray *written;   /* of Symbol: the DO variable, and what the graph's statements change */
    GPtrArray *carried;   /* of Value: the live VALUE_CARRIED nodes */
    GPtrArray *results;   /* of Value: those whose scalar is read after the loop, or a bail */
    GPtrArray *privates;  /* of Symbol: scalars that no trip takes from an earlier one */
    const Value *bail;    /* the last VALUE_BAIL, or NULL */
    bool exits;           /* the loop has an EXIT */
    bool structured;      /* it has a VALUE_BEGIN */
    const char *obstacle; /* why the graph is incomplete; NULL if it is not */
    Span obstacle_span;
} Trip;

Trip *trip_of(const Region *region, const Stmt *loop, TripOptions options);
