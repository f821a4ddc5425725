/* How far into an argument a procedure reaches. */
#pragma once

#include "analysis/access.h"
#include "analysis/effects.h"
#include "analysis/facts.h"

/* Fills in `first`, `last` and `filled` for a dummy that the unit touches. */
void find_reach(Facts *facts, const Unit *unit, ArgumentEffect *argument);

/* For an argument: the offsets from it of the lowest and highest elements that the call may touch,
 * in the caller's terms. False if they are not known. */
bool access_reach(Arena *arena, const Access *access, const Expr **first, const Expr **last);

/* The lowest or the highest subscript of an EXPR_SECTION in one dimension. */
const Expr *section_end(Arena *arena, const Expr *section, int dimension, bool high);
