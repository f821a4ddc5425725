/* The elements that a call may touch, in the terms of the caller. */
#pragma once

#include "analysis/access.h"

/* For an argument: the offsets from it of the lowest and highest elements that the call may touch,
 * in the caller's terms. False if they are not known. */
bool access_reach(Arena *arena, const Access *access, const Expr **first, const Expr **last);

/* The lowest or the highest subscript of an EXPR_SECTION in one dimension. */
const Expr *section_end(Arena *arena, const Expr *section, int dimension, bool high);
