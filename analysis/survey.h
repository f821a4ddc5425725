/* Indexes of a unit's body. They spare each loop a search of all the unit, which would make the
 * time for a unit grow as the square of its length. */
#pragma once

#include "analysis/access.h"
#include "analysis/facts.h"

/* As block_place. It is quick if `stmt` is in the unit's body. `block` is not a slice. */
int survey_place(Facts *facts, const Unit *unit, Block block, const Stmt *stmt);

/* Of Stmt: those of the unit's body that are around `stmt`, outermost first. */
GPtrArray *survey_ancestors(Arena *arena, Facts *facts, const Unit *unit, const Stmt *stmt);

/* Of Access: all that the unit makes to the variable, in order of execution. */
const GArray *survey_accesses(Facts *facts, const Unit *unit, const Symbol *variable);

/* The least slice of the unit's body that holds those, and `stmt` too unless it is NULL. */
Block survey_stretch(Facts *facts, const Unit *unit, const Symbol *variable, const Stmt *stmt);

/* The same within the block that `stmt` stands in; empty if there are none, or some outside it. */
Block survey_nearby(Facts *facts, const Unit *unit, const Symbol *variable, const Stmt *stmt);

/* Of Stmt: the unit's DO loops that start where `span` does, but for those that seldom run. */
const GPtrArray *survey_loops_at(Arena *arena, Facts *facts, const Unit *unit, Span span);
