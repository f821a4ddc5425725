/* Bounds on the values that an INTEGER expression takes in a nest, known before the nest runs. */
#pragma once

#include "transforms/guard/control.h"

typedef enum { END_LOW, END_HIGH } End;

static inline End other_end(End end)
{
    return end == END_LOW ? END_HIGH : END_LOW;
}

typedef struct Ranges Ranges;

/* With a `unit` to hold their results, what no formula bounds may be found by passes. */
Ranges *ranges_new(const Control *control, Unit *unit);

/* A bound on `expr` wherever `stmt` evaluates it, which is safe to evaluate before the control's
 * block and after the passes; or NULL. */
const Expr *range_end(Ranges *ranges, const Stmt *stmt, const Expr *expr, End end);

/* The loops that find the least and greatest values of index arrays and the like. */
Block range_passes(const Ranges *ranges);

/* Whether the variable decides what the passes load, or what they divide by. */
bool range_steered_by(const Ranges *ranges, const Symbol *variable);

/* MIN for the low end and MAX for the high, with no operand that another makes needless. */
const Expr *range_outermost(Arena *arena, const Expr *a, const Expr *b, End end);
bool range_is_outermost(const Expr *expr, End end); /* it is such a MIN or MAX */
