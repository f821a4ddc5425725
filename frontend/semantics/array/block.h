/* Building and reading the statements that array syntax becomes. */
#pragma once

#include "frontend/semantics/scope.h"
#include "frontend/walk.h"

/* IF (condition) block; or the block itself, if the condition is NULL. */
Block block_under(Scope *scope, const Expr *condition, Block block);
Block block_assigning(Scope *scope, const Expr *target, const Expr *value);

/* Gives the statements that have no place yet this one. */
void block_locate(Block block, Span span);

void block_walk_exprs(Block block, ExprVisitor *visit, void *data);

/* A copy that stands for itself, and so has no origin. `rewrite` may be NULL. */
Block block_rewritten(Scope *scope, Block block, ExprRewriter *rewrite, void *data);

/* Whether hoisted statements give a value to something that `expr` mentions. */
bool block_defines(Block block, const Expr *expr);
