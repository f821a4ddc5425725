/* Runs of neighbouring loops that look as if they could be one, as array statements often are. */
#pragma once

#include "frontend/ast.h"

bool run_can_start(Arena *arena, const Stmt *stmt);

/* Whether `next` is worth trying to fuse with the loop or loops of `run`. */
bool run_welcomes(Arena *arena, Block run, const Stmt *next);

/* The run that `block` starts with, of at most `loops` loops: just its first statement, if there is
 * none. It ends with a loop. Between the loops stand only comments and idle reallocations. */
Block run_at(Block block, int loops);

/* Before any analysis of the unit: moves what parts the loops of a run to before the first. */
void unit_gather_runs(Unit *unit);
