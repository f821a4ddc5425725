/* The INTEGER scalars whose values the model can follow through a loop. */
#pragma once

#include "analysis/model/symbolic.h"

/* Whether it assigns a pure expression to an INTEGER scalar. */
bool sets_integer(const Stmt *stmt);

/* A scalar whose only writes are K = K + invariant, outside any inner block. */
typedef struct {
    const Symbol *variable;
    Linear start, increment;
} Induction;

/* Of Induction, with the values that hold before a loop whose body has no labels. `written` is what
 * the loop changes. */
GArray *inductions_of(Arena *arena, Symbolic *symbolic, Block body, const GPtrArray *written);
