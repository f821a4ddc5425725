/* Fragments: statements with no heading, whose arrays and sizes are inferred from their use. */
#pragma once

#include "frontend/semantics/scope.h"

/* Before the statements are read: what is assigned with subscripts is an array, and what counts a
 * loop is an INTEGER. */
void fragment_prepare(Scope *scope, const GPtrArray *statements);

/* Makes an undeclared `name(...)` an array, unless it is a call of an intrinsic. */
void fragment_infer_array(Scope *scope, Name *name, const Syntax *syntax);

/* Whether the subscripts of an inferred array hold a range. It has no bounds to stand for an end.
 */
bool fragment_takes_section(Scope *scope, const Name *array, const Syntax *subscripts);

const Expr *fragment_subscript(Scope *scope, const Name *array, const Syntax *syntax);

/* Afterwards: names the unit after its file, makes its variables its dummies, and gives the
 * inferred arrays bounds that cover their uses. */
void fragment_finish(Scope *scope, const char *path);
