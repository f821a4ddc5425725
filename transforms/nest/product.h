/* Register tiles over packed operands, for any nest of three loops in which two loops select the
 * elements that are updated and the third only revisits them. */
#pragma once

#include "transforms/nest/shape.h"
#include "transforms/target.h"

typedef struct {
    const Stmt *nest;
    const Stmt *rows;    /* the loop along which the targets lie in storage */
    const Stmt *columns; /* the other that selects them; the rows' bounds may follow its variable */
    const Stmt *depth;   /* the loop that revisits them */
    const Expr *guard;   /* the updates run only if it holds; the same in every row; or NULL */
    Block updates;
    GPtrArray *targets; /* of Expr */
} Product;

/* Whether the updates in `inner` have the pattern of a product over the three loops given, from
 * the outside in, whatever else those hold. */
bool product_pattern(Arena *arena, const Stmt *const loops[3], Product *product);

Verdict product_check(const Region *region, const Stmt *nest, Product *product);

/* Whether a limit of the rows follows the column, as in a triangle. */
bool product_is_ragged(const Product *product);

/* The loops that the rewrite leaves to be vectorized. */
typedef struct {
    Stmt *kernel;       /* over the rows of a register tile */
    int vectors;        /* to a tile's column */
    GPtrArray *updates; /* of Stmt: loops over rows that do the updates which fill no tile */
    GPtrArray *copies;  /* of Stmt: innermost loops that pack operands */
} ProductLoops;

ProductLoops product_apply(Region *region, const Product *product, const Target *target);

/* Brings the heaviest three loops of a nest into a perfect nest that is a product, and returns
 * that. With NULL, the caller rolls the region back. */
Stmt *product_expose(Region *region, Stmt *outer);

/* All three steps, with nothing vectorized. If it declines, the caller rolls back. */
Verdict pack_attempt(Region *region, Stmt *loop, const Target *target);
