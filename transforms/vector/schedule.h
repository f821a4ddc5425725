/* The order in which the operations of a trip run, each for a whole vector of trips. */
#pragma once

#include "analysis/dependence.h"
#include "analysis/values/recurrence.h"
#include "transforms/verdict.h"

/* Trips that depend on each other only by reading a little ahead of where they store. */
typedef struct {
    int64_t trips;         /* how far, at the most */
    GPtrArray *stores;     /* of Reference: those that are read ahead of */
    const Expr *condition; /* under which that is so; or NULL */
} Overhang;

typedef struct {
    Verdict verdict;
    GPtrArray *order;       /* of Value: the live ones */
    GHashTable *companions; /* a store to the list, in storage order, of all that are made with it;
                               the others of those are not in the order */
    const Expr *condition;  /* on distances, to be tested where the vectors start; or NULL */
    GPtrArray *read_ahead;  /* of Value: loads that a search makes before it knows that it may */
    bool forward;           /* statement by statement is a legal order too */
    bool trusting;          /* it takes a directive's word that some dependence is harmless */
    bool reloads;           /* a vector loads part of what the same vector stores */
    bool independent;       /* no trip touches an element that another trip writes */
    GPtrArray *overwriting; /* of Value: the stores to elements that the loop has read */
    Overhang *overhang;     /* NULL if the trips are independent, or depend in other ways */
} Schedule;

/* `vectors` of `lanes` trips run at once. */
Schedule schedule_of(const Trip *trip, const GPtrArray *recurrences, const DepGraph *dependences,
                     int lanes, int vectors);
