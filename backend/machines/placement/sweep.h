/* Sweeps: the loops of a nest that run statement by statement, with the flow of values in them. */
#pragma once

#include "backend/machines/loops.h"

typedef struct Reference Reference;

/* A write whose values a read may get. */
typedef struct {
    const Reference *write; /* NULL for what the array held before the sweep */
    int64_t edge;           /* 0, unless a later write covers all but this many trips at one end */
} Source;

/* An element in a statement. */
struct Reference {
    const Expr *expr;
    const Stmt *stmt;
    bool write;
    int order;       /* of its statement, among those at any depth */
    int site;        /* the place in the body of the statement that holds it */
    GArray *sources; /* of a read: Source, in the order of the statements */
    int64_t covered; /* of a write: as Source.edge, for the array's last values; -1 if wholly */
};

typedef struct {
    const Stmt *loop;
    bool level;            /* of a scan */
    bool repeated;         /* a loop stands around it */
    GPtrArray *references; /* of Reference, in order */
} Sweep;

typedef struct {
    const Stmt *loop;
    Verdict verdict;
} SerialLoop;

typedef struct {
    GPtrArray *sweeps; /* of Sweep, in order */
    GArray *serial;    /* of SerialLoop: the innermost loops that no transform cures */
    bool reassociated;
} Sweeps;

/* Transforms the region until as many of its innermost loops as can be are sweeps. */
Sweeps sweeps_of(Region *region);

/* `loop` must be fit to run statement by statement. */
Sweep *sweep_new(const Region *region, const Stmt *loop, bool level);

/* From each Stmt at any depth to its Reference.order. */
GHashTable *statement_orders(Arena *arena, Block body);
