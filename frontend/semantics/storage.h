/* Laying out COMMON blocks and EQUIVALENCE classes. */
#pragma once

#include "frontend/semantics/scope.h"

/* `statements` holds the unit's COMMON and EQUIVALENCE statements. Gives each variable in them its
 * storage and its offset, and has the results of a function's entries share theirs. */
void lay_out_storage(Scope *scope, const GPtrArray *statements);

/* Once all SAVE and DATA statements are known: locals that share storage are saved together. */
void share_saving(Unit *unit);

/* The element that a reference with constant subscripts names, counted from 0 in storage order. */
int64_t element_index(Scope *scope, const Expr *reference);
