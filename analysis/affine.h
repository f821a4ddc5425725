/* INTEGER expressions as linear forms: a constant plus multiples of terms.
 *
 * A term is a variable, or an expression that is not linear (`MOD(K,2)`, `IP(I)`). Products of
 * sums are multiplied out, so `(J-1)*LDA` has the terms `J*LDA` and `LDA`. */
#pragma once

#include "frontend/ast.h"

typedef struct {
    int64_t factor;
    const Expr *term;
} AffineTerm;

typedef struct {
    int64_t constant;
    int count;
    const AffineTerm *terms; /* distinct, in a fixed order, with no zero factor */
} Affine;

Affine affine_of(Arena *arena, const Expr *expr);
const Expr *affine_expr(Arena *arena, Affine form, Type type);

/* Stores the factors of a term, which is its own only factor unless it is a product, and returns
 * their number. */
enum { AFFINE_DEGREE = 4 };
int affine_factors(const Expr *term, const Expr *factors[AFFINE_DEGREE]);

/* `expr` with its like terms gathered. */
const Expr *affine_simplify(Arena *arena, const Expr *expr);

/* Whether a - b is one constant, and if so which. */
bool affine_difference(Arena *arena, const Expr *a, const Expr *b, int64_t *difference);

/* How much `expr` grows when `variable` grows by one, as an expression that does not mention
 * `variable`: 0, 2, `INCX`. NULL if `expr` is not linear in it. */
const Expr *affine_slope(Arena *arena, const Expr *expr, const Symbol *variable);
