/* Which elements statements are sure to touch. */
#pragma once

#include "analysis/access.h"

/* Whether two elements have one array and equal subscripts, however these are spelled. */
bool same_element(Arena *arena, const Expr *a, const Expr *b);

/* Whether the element stays the same one while those variables change. */
bool element_is_fixed(const Expr *element, const GPtrArray *changing);

/* Whether the source spells both as one section, or as the whole of one array. Statements that
 * sweep the same section have the same shape, whatever their loops take their bounds from. */
bool same_section(Arena *arena, const Access *a, const Access *b);

/* Whether every path through `block`, which no branch leaves, reads or writes `element`. */
bool block_always_accesses(Arena *arena, Block block, const Expr *element);
