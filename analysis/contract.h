/* Contraction: A*B + C as one fused multiply-add. */
#pragma once

#include "frontend/ast.h"

/* Fuses every REAL product that is added or subtracted, unless parentheses set it apart. Elements
 * are left as they are, and keep their identity. */
const Expr *expr_contract(Arena *arena, const Expr *expr);

/* The same for its assignments and conditions, at any depth and in place. */
void block_contract(Arena *arena, Block block);
