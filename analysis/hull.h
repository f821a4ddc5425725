/* How far into an argument a procedure reaches. */
#pragma once

#include "analysis/effects.h"
#include "analysis/facts.h"

/* Fills in `first`, `last` and `filled` for a dummy that the unit touches. */
void find_hull(Facts *facts, const Unit *unit, ArgumentEffect *argument);
