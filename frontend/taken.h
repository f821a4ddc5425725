/* The names that a unit has taken, indexed so that a free one is found without a search. */
#pragma once

#include "frontend/ast.h"

TakenNames *taken_names_new(Arena *arena);

/* `stem` if no symbol or entry of the unit has that name; else `stem` with the least number from 2
 * that makes it new. */
const char *unit_free_name(Arena *arena, const Unit *unit, const char *stem);
