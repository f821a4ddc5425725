/* Array expressions, read as the scalar expression for one of their elements.
 *
 * While a sweep is open, `A(2:N) + B` resolves to `A(I1+1) + B(I1)`, and the sweep learns that I1
 * runs from 1 to N-1. What must be worked out first, such as a SUM, is hoisted: it goes into
 * statements that run before the one being read. So sweeps never nest, and all share indices. */
#pragma once

#include "frontend/semantics/array/hoist.h"
#include "frontend/semantics/array/length.h"

struct Sweep {
    int rank;             /* 0 while only scalars have been met */
    const Expr **extents; /* the first array's, or short ones of another; negative is 0 */
    bool optional;        /* that array may be absent */
    bool scattered;       /* that section's elements may not be adjacent */
    bool indexed;         /* it has a vector subscript */
    bool partial;         /* it leaves out a part of one of the dimensions read so far */
};

/* The value of an expression of any rank. */
typedef struct {
    Sweep shape;
    const Expr *element;
    const Expr *whole; /* the temporary that holds it; or NULL */
} Array;

/* The target of the array assignment that is being read. */
typedef struct Destination {
    const Statement *statement;
    Array target;       /* `whole` is set if it is ALLOCATABLE */
    const Sweep *sweep; /* that of the value */
    bool filled;
} Destination;

/* ---- Indices and shapes ---- */

const Expr *index_literal(Scope *scope, int64_t value);
const Expr *sweep_index(Scope *scope, int dimension); /* dimensions count from 0 */
bool varies_in_sweep(const Scope *scope, const Expr *expr);

Sweep sweep_of(Scope *scope, int rank, const Expr *const *extents); /* with room for any rank */
int64_t sweep_constant_size(const Sweep *shape);                    /* -1 if it is not constant */
const Expr *sweep_size(Scope *scope, const Sweep *shape, Type type);

/* The number, from 1, of the element that the indices have reached. */
const Expr *sweep_position(Scope *scope, const Sweep *shape);

/* A loop's trips as an extent, and the value of its variable as that dimension is swept. */
const Expr *sweep_trips(Scope *scope, const Loop *loop);
const Expr *sweep_along(Scope *scope, const Loop *loop, int dimension);
const Expr *trip_number(Scope *scope, const Loop *loop); /* from 1, by its variable */

/* ---- Operands ---- */

/* Resolves under a sweep of its own, which it fills in. With NULL, only a scalar will do. */
const Expr *resolve_swept(Scope *scope, const Syntax *syntax, Sweep *sweep);
Array resolve_array(Scope *scope, const Syntax *syntax);

/* The element at these positions, which count from 1 in every dimension. */
const Expr *array_at(Scope *scope, Array array, const Expr *const *positions);

/* An INTEGER that is to be used more than once, and while elements are being stored. */
const Expr *as_extent(Scope *scope, const Expr *value);
const Expr *resolve_bound(Scope *scope, const Syntax *syntax); /* the same, in its own kind */

/* Fails unless they may be the same. `span` is that of the second. */
void require_same_shape(Scope *scope, const Sweep *first, const Sweep *second, Span span);

/* Has the open sweep take in an operand of this shape. */
void sweep_join(Scope *scope, const Sweep *shape, Span span);

/* The element of `array` that the open sweep, which takes it in, has reached. */
const Expr *array_joined(Scope *scope, Array array, Span span);

/* The element that the open sweep has reached: of a whole array, or of one with `subscripts`. */
const Expr *sweep_array(Scope *scope, const Expr *array, const Syntax *subscripts, Span span);
