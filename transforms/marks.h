/* What a transform leaves on a loop, for the back ends to carry out. */
#pragma once

#include "frontend/ast.h"

/* How a loop runs in vectors; its statements, run as written, give the same values. */
typedef struct VectorLoop VectorLoop;

struct LoopMarks {
    const VectorLoop *vector; /* or NULL */
    bool threads;             /* its trips are shared among threads */
    const Expr *worthwhile;   /* with threads: use one only, unless this holds; or NULL */
    bool uneven;              /* with threads: trips differ in cost, so deal them out in turn */
    GPtrArray *privates;      /* with threads, of Symbol: each thread has its own, uninitialized */
};

/* With threads: the OpenMP clause that deals out its trips. */
static inline const char *marks_schedule(const LoopMarks *marks)
{
    return marks->uneven ? "schedule(static, 1)" : "schedule(static)";
}
