/* How the statements of one C function use their symbols and labels: what decides `const`,
 * and where a DO variable is declared. */
#pragma once

#include "backend/c/state.h"

typedef struct {
    bool mentioned;
    bool written;       /* or passed to a procedure that may write it */
    bool counts;        /* it is a DO variable */
    bool outside_loops; /* mentioned elsewhere than within DO loops over it */
    int open_loops, last_write;
} Use;

struct Usage {
    GHashTable *uses;
    GHashTable *labels;       /* those that something branches to */
    GHashTable *steady_loops; /* DO statements and implied DOs whose last value and step may as
                               * well be evaluated on every trip */
    GPtrArray *assigned;      /* the labels of ASSIGN statements */
    bool calls;
    bool complete;
};

/* That of a unit's body. While recursion brings us back to one, its usage is not `complete`. */
const Usage *usage_of(CWriter *writer, Block body);

/* That of a helper, whose scalars are its own; for NULL, that of no statements. */
const Usage *usage_of_helper(CWriter *writer, const Helper *helper);

const Use *use_of(const Usage *usage, const Symbol *symbol);

/* A variable, an element or a substring of one: what has an address of its own. */
bool c_is_designator(const Expr *expr);

Loop c_implied_loop(const Expr *implied_do); /* with no body */
