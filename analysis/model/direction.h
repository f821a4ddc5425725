/* The direction vectors between two references, by refining one level at a time. */
#pragma once

#include "analysis/dependence.h"
#include "analysis/integer/solver.h"

typedef struct {
    Linear distance;     /* the second reference's position less the first's */
    int64_t step;        /* how much of it one trip makes */
    bool any_within;     /* once an outer level differs, take this one to have any direction */
    const Formula *ties; /* what is equal if this level and all outside it are */
} LevelQuestion;

typedef struct {
    const Formula *possible; /* both run, and may collide */
    const Formula *sure;     /* where this holds too, they do */
    int depth;
    const LevelQuestion *levels;
    int exclusive; /* they cannot both run while this many outer levels are equal */
} Question;

/* From the first reference to the second, whichever runs first. The levels name no loop. */
typedef struct {
    bool exact;
    DepLevel *levels;
} Vector;

typedef struct {
    int count;
    const Vector *vectors;
    bool guessed; /* some are there because the exact test cost too much */
} Vectors;

/* Gives up once the solver's effort passes `limit`. */
Vectors *directions_of(Arena *arena, Solver *solver, const Question *question, int64_t limit);

/* What must be assumed when nothing is known. */
Vectors *directions_assumed(Arena *arena, int depth);

/* That the distance has this one direction. */
const Formula *direction_formula(Arena *arena, Linear distance, Direction direction);
