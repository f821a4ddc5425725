/* The values of INTEGER expressions as linear forms over unknowns, at one point of a walk through
 * statements. Every write gives its variable a new value, as in static single assignment. */
#pragma once

#include "analysis/access.h"
#include "analysis/affine.h"
#include "analysis/integer/formula.h"

#include <limits.h>

/* A value has level k if it is the same in all executions that share their trips of the k outermost
 * loops of the nest. So level 0 does not vary, and for LEVEL_ERRATIC there is no such k. */
enum { LEVEL_ERRATIC = INT_MAX };

/* What an unknown stands for. */
typedef struct {
    int level;
    bool vague;                     /* constraints say less about it than the program does */
    const Formula *definition;      /* of a quotient, a MIN or a MAX */
    int degree;                     /* more than 1 for a product */
    Unknown factors[AFFINE_DEGREE]; /* rising */
    const Expr *spelling;           /* of a variable or another factor; else NULL */
} Meaning;

typedef struct Symbolic Symbolic;
Symbolic *symbolic_new(Arena *arena);

Linear symbolic_fresh(Symbolic *symbolic, int level, bool vague);
bool symbolic_has(const Symbolic *symbolic, Unknown unknown); /* it made this unknown */
Meaning symbolic_meaning(const Symbolic *symbolic, Unknown unknown);
bool symbolic_is_vague(const Symbolic *symbolic, Linear value);

/* a + b*c. The product of unknowns is another unknown. */
Linear symbolic_multiply_add(Symbolic *symbolic, Linear a, Linear b, Linear c);

/* Says that the variable, and what overlaps it, may have changed. */
void symbolic_forget(Symbolic *symbolic, const Symbol *variable, int level);
void symbolic_assign(Symbolic *symbolic, const Symbol *scalar, Linear value, int level);

Linear symbolic_value(Symbolic *symbolic, const Expr *expr);
int symbolic_expr_level(Symbolic *symbolic, const Expr *expr); /* of any type */

/* What follows if the LOGICAL expression has the value `truth`. Clears `*complete` if some part of
 * it could not be expressed. */
const Formula *symbolic_condition(Symbolic *symbolic, const Expr *condition, bool truth,
                                  bool *complete);

/* The unknowns that some formulas and values rest on, with what defines them. */
typedef struct {
    GPtrArray *unknowns; /* as pointers; the caller makes the list */
    const Formula *definitions;
} Support;

void support_add_value(const Symbolic *symbolic, Support *support, Linear value);
void support_add_formula(const Symbolic *symbolic, Support *support, const Formula *formula);
