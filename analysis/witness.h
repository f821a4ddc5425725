/* Two iterations that show a dependence. */
#pragma once

#include "analysis/dependence.h"

typedef struct {
    const char *name;
    int64_t value;
} Setting;

/* One execution of a reference. */
typedef struct {
    GArray *indices;     /* of Setting: the source's DO variables around it, outermost first */
    const char *element; /* what it touches: "V(2)"; or "A(IP(2))" where only a run would tell */
} Instance;

typedef struct {
    Instance source, sink;
    GArray *inputs; /* of Setting: the values, such as N's, for which both run and collide */
} Witness;

/* The earliest pair, with small inputs, for an edge of dependences_of(region, loop, ...); the
 * region must not have changed since. To pick among the directions of a `*`, pass a copy of the
 * edge with narrower levels. For an assumed edge, it is a pair that may collide. NULL if none was
 * found. */
const Witness *witness_of(const Region *region, const Stmt *loop, const Dependence *dep);

/* "I = 2, J = 1" */
const char *settings_text(Arena *arena, const GArray *settings);

/* "iteration I = 2 writes V(2), and I = 3 then reads it (with N = 3)" */
const char *witness_describe(Arena *arena, const Dependence *dep, const Witness *witness);
