/* Parts of variables, each a Symbol of its own, so that a reference to one is an ordinary name or
 * element. `GRID%TILES(T)%DENSITY(J,K)` is the element (J,K,T) of the symbol GRID%TILES%DENSITY:
 * first come its own subscripts, then the *outer* ones, of the arrays that it lies in. The bounds
 * and strides in a descriptor are parts too, which can only be read.
 *
 * A variable has one symbol for each of its parts, and no unit lists them. */
#pragma once

#include "frontend/ast.h"

typedef enum {
    PART_COMPONENT,
    PART_LOWER,
    PART_UPPER, /* less than the lower bound by just 1, if the dimension is empty */
    PART_STRIDE,
    PART_LENGTH, /* a deferred one */
    PART_VIEW,
} PartKind;

struct Part {
    PartKind kind;
    const Symbol *of;
    const Symbol *component; /* PART_COMPONENT: as the type declares it */
    int dimension;           /* of a bound or a stride, from 0 */
    const Expr **fixed;      /* PART_VIEW: the last subscripts of `of`, which the view lacks */
};

/* It takes the array's outer subscripts. */
const Symbol *symbol_bound(Arena *arena, const Symbol *array, PartKind kind, int dimension,
                           Type type);

/* A new symbol for what is left of `symbol` when its last subscripts are `fixed`. With `adjacent`,
 * its first stride is taken to be 1. It serves where those subscripts and its descriptors can be
 * read and do not change: a helper gets a view as a plain array, or as a scalar. NULL if what is
 * left is still jagged. */
const Symbol *symbol_view(Arena *arena, const Symbol *symbol, int count, const Expr *const *fixed,
                          bool adjacent);

/* The same reference, in the terms of the symbol that was viewed; any other is returned as it is.
 */
const Expr *expr_without_view(Arena *arena, const Expr *reference);

/* Gives an array, its attributes set, the dimensions that its descriptor holds. Those of the bounds
 * in `declared`, which may be NULL, that are not NULL stand instead. */
void symbol_describe(Arena *arena, Symbol *array, int rank, const Dimension *declared, Type index);

void symbol_defer_length(Arena *arena, Symbol *string);

const Symbol *symbol_root(const Symbol *symbol); /* the variable that it is, or is a part of */
bool symbol_is_within(const Symbol *symbol, const Symbol *outer); /* or is `outer` itself */
bool symbol_is_bound(const Symbol *symbol);                       /* or a stride or a length */
bool symbol_is_dynamic(const Symbol *symbol);                     /* ALLOCATABLE or POINTER */
bool symbol_has_descriptor(const Symbol *symbol);
int symbol_own_rank(const Symbol *symbol); /* without the outer dimensions */

/* The bytes that it takes in a structure or in COMMON, or -1 if that is not constant. */
int64_t symbol_bytes(const Symbol *symbol);
int symbol_alignment(const Symbol *symbol);

/* Whether it refers to the symbol, or to any part of it. */
bool expr_mentions_part(const Expr *expr, const Symbol *symbol);

/* In elements. NULL if it is 1 for the first dimension, or follows from the dimension before. */
const Expr *symbol_stride(const Symbol *array, int dimension);

/* Whether a POINTER leads to it, and whether one might. */
bool symbol_is_through_pointer(const Symbol *symbol);
bool symbol_may_be_target(const Symbol *symbol);

/* Whether no strides lead from one element to another, as when each P(I) has an allocation X of its
 * own. Then its bounds say nothing, and its strides only whether the first is 1. */
bool symbol_is_jagged(const Symbol *symbol);

/* The name or the element, as the symbol's rank requires. */
const Expr *expr_reference(Arena *arena, const Symbol *symbol, const Expr *const *subscripts);

const Expr *expr_of_whole(Arena *arena, const Symbol *symbol, const Expr *const *outer);
const Expr *expr_section(Arena *arena, const Symbol *array, const Expr *const *subscripts);
const Expr *expr_range(Arena *arena, const Expr *first, const Expr *last, const Expr *step);

/* These take any reference. */
const Expr *expr_whole(Arena *arena, const Expr *reference);     /* an EXPR_WHOLE */
const Expr *whole_array_of(Arena *arena, const Expr *reference); /* a name, if that will do */
const Expr *const *outer_subscripts(const Expr *reference);
const Expr *expr_parent(Arena *arena, const Expr *reference); /* the structure around a component */
const Expr *expr_bound(Arena *arena, const Expr *reference, PartKind kind, int dimension,
                       Type type);

/* A component of a scalar `structure`: a scalar, or a whole array. */
const Expr *expr_component(Arena *arena, const Expr *structure, const Symbol *component);
