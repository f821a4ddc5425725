/* Which elements statements are sure to touch. */
#pragma once

#include "frontend/ast.h"

/* Whether two elements have one array and equal subscripts, however these are spelled. */
bool same_element(Arena *arena, const Expr *a, const Expr *b);

/* Whether every path through `block`, which no branch leaves, reads or writes `element`. */
bool block_always_accesses(Arena *arena, Block block, const Expr *element);
