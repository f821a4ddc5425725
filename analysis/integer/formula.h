/* Linear constraints on integer unknowns, joined by AND and OR. All values are immutable. */
#pragma once

#include "support/arena.h"

/* A number, shifted left by UNKNOWN_SHIFT, and flags. Two executions of statements share the
 * unknowns that do not vary; the second one's own are primed. */
typedef int Unknown;
enum { UNKNOWN_VARIES = 1, UNKNOWN_PRIMED = 2, UNKNOWN_SHIFT = 2 };

typedef struct {
    Unknown unknown;
    int64_t factor;
} Term;

typedef struct {
    int64_t constant;
    int count;
    const Term *terms; /* by rising unknown, with no zero factor */
} Linear;

Linear linear_constant(int64_t value);
Linear linear_unknown(Arena *arena, Unknown unknown);
Linear linear_plus(Linear a, int64_t constant);
Linear linear_add(Arena *arena, Linear a, int64_t factor, Linear b); /* a + factor*b */
Linear linear_scaled(Arena *arena, int64_t factor, Linear a);
Linear linear_primed(Arena *arena, Linear a);
bool linear_varies(Linear a);

typedef enum { FORMULA_NONNEGATIVE, FORMULA_ZERO, FORMULA_AND, FORMULA_OR } FormulaKind;

/* NULL is the formula that always holds. */
typedef struct Formula Formula;
struct Formula {
    FormulaKind kind;
    union {
        Linear value;
        struct {
            const Formula *left, *right;
        };
    };
};

bool formula_is_constraint(const Formula *formula);             /* not an AND or an OR */
bool formula_mentions(const Formula *formula, Unknown unknown); /* primed or not */

const Formula *formula_false(void);
const Formula *formula_at_most(Arena *arena, Linear a, Linear b);
const Formula *formula_less(Arena *arena, Linear a, Linear b);
const Formula *formula_equal(Arena *arena, Linear a, Linear b);
const Formula *formula_between(Arena *arena, Linear lowest, Linear a, Linear highest);
const Formula *formula_and(Arena *arena, const Formula *left, const Formula *right);
const Formula *formula_or(Arena *arena, const Formula *left, const Formula *right);
const Formula *formula_primed(Arena *arena, const Formula *formula);

/* These append numbers to an array of int64_t: the same ones just for the same value. */
void linear_encode(GArray *code, Linear a);
void formula_encode(GArray *code, const Formula *formula);
void encode_number(GArray *code, int64_t number);
