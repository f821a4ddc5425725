/* Whether the stores of an array assignment could change what it has yet to read. */
#pragma once

#include "frontend/semantics/array/level.h"

bool may_share_storage(const Symbol *a, const Symbol *b);

/* Whether evaluating it may read any storage of the variable that `target` lies in. */
bool expr_reads(const Expr *expr, const Expr *target);
bool block_reads(Block block, const Expr *target);

/* Whether the procedure could change a CHARACTER variable that its argument `string` is made of. */
bool may_change_operands(const Expr *call, const Expr *string);

/* What it takes to read every element before it is stored. Bits are numbered by `level_loops`. */
typedef struct {
    bool needs_copy;
    unsigned forward, backward;
    int undecided;           /* a loop that must run backward if and only if `backward_if` */
    const Expr *backward_if; /* or NULL */
} Order;

/* Adds the needs of `expr`, which is evaluated in the same trips as `target` is stored. */
void order_add(Scope *scope, Order *order, const Level *level, const Expr *target,
               const Expr *expr);

/* Adds those of the levels' own masks, bounds and frames, and of the target's subscripts. */
void order_add_controls(Scope *scope, Order *order, const Level *level, const Expr *target);

/* Whether no trip reads what another stores. */
bool order_is_free(const Order *order);
