/* Recovering IFs, loops, CYCLE and EXIT from the branches that spell them. */
#pragma once

#include "frontend/ast.h"

/* Every label that the unit branches to must be defined. Afterwards a statement has a label only if
 * something still branches to it, or an ASSIGN statement names it. */
void unit_structure(Arena *arena, Unit *unit);
