/* From a unit's names to its symbols. */
#pragma once

#include "frontend/semantics/scope.h"

/* Once the whole unit has been read: types what is left, checks each name's attributes against
 * each other, and lists the unit's symbols. */
void list_symbols(Scope *scope);
