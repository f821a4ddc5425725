/* The loops and masks around an assignment whose elements are all evaluated before any is stored:
 * a level for each FORALL or implied DO, and one for the sweep of an array. */
#pragma once

#include "frontend/semantics/array/loops.h"

/* A condition that is tested only where the outer ones hold. */
typedef struct Guard Guard;
struct Guard {
    const Guard *outer;
    const Expr *condition;
};

typedef struct Level Level;
struct Level {
    const Level *outer;
    Frame frame; /* runs around its loops, in each trip of the outer level */
    int rank;
    const Loop *loops; /* without bodies, the innermost first */
    bool swept;        /* they are those of a sweep */
    const Guard *guard;
};

enum { MOST_LOOPS = HIGHEST_RANK };

Level level_of_sweep(Scope *scope, const Level *outer, const Sweep *shape, Frame frame);
const Guard *guard_within(Scope *scope, const Guard *outer, const Expr *condition);

/* Lists the loops of all the levels, the innermost first, and returns how many there are. */
int level_loops(Scope *scope, const Level *level, Loop loops[MOST_LOOPS]);

/* Whether `expr` mentions what the frames give a value, which each trip may do anew. */
bool level_defines(const Level *level, const Expr *expr);

/* `body` within all the levels. Loop N of `level_loops` runs backward if bit N says so. */
Block level_nest(Scope *scope, const Level *level, unsigned backward, Block body, Span span);

/* Hoists a nest that evaluates `value` for every trip and keeps the results. Returns what reads the
 * result back in a later nest over the same loops. */
const Expr *level_saved(Scope *scope, const Level *level, const char *stem, const Expr *value);
