/* The planner: decides what becomes of each loop, and says why. */
#pragma once

#include "analysis/region.h"
#include "transforms/target.h"
#include "transforms/verdict.h"

typedef struct {
    const Target *target;
    bool optimize; /* false leaves every loop as it is */
    bool threads;
    bool strict_fp; /* keep every rounding */
    bool contract;  /* multiply-add may be fused; false under strict_fp */
    bool trapping;  /* floating-point exceptions stop the program: raise none that it would not */
    bool history;   /* for a report: regions keep their form after each transform */
    GHashTable *limits; /* on single loops, as planner/limits.h has them; or NULL */
} PlanOptions;

typedef enum { PLAN_VECTOR = 1, PLAN_THREADS = 2, PLAN_SCAN = 4 } PlanKind;

/* What was decided for one DO loop of the source. Reports and comments in the C print these. */
typedef struct {
    const Stmt *loop;
    int depth;             /* from 1 */
    PlanKind plan;         /* a set; empty for a loop left serial */
    GPtrArray *transforms; /* their names, in the order applied */
    const char *reason;
    Span obstacle;      /* what the reason points at, if the loop stays serial */
    Blame blame;        /* likewise */
    const Region *fast; /* the finished region whose source it is, if that has a fast form */
} Remark;

typedef struct {
    Unit *unit;
    /* The unit's body with the fast forms in place, each a STMT_HELPER. One that needs run-time
     * tests stands as IF (tests) THEN helper ELSE the plain loop. The unit's own is unchanged. */
    Block body;
    GPtrArray *remarks; /* of Remark, in the source's order */
    bool strict;        /* some loop of it is to keep every rounding */
} UnitPlan;

typedef struct {
    PlanOptions options;
    Facts *facts;
    GPtrArray *units; /* of UnitPlan */
} Plan;

Plan *plan_program(Arena *arena, const Program *program, const PlanOptions *options);

/* Plans one statement of the unit by itself, to see what would become of it. */
UnitPlan *plan_statement(Arena *arena, const Plan *plan, Unit *unit, Stmt *stmt);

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
