/* Which variables may share bytes. */
#pragma once

#include "frontend/ast.h"

/* The offset in its storage just past the variable. An array of one element is how legacy code
 * opens a window on all that follows it, so that has no end. */
int64_t storage_end(const Symbol *variable);

bool variable_is_view(const Symbol *variable);

/* Whether a structure or a pointer may give its bytes another name. Not so a view. */
bool variable_is_entangled(const Symbol *variable);

/* Whether each of its columns follows the one before, so that a subscript can run on into it. */
bool variable_is_dense(const Symbol *variable);

bool may_point_to(const Symbol *pointer, const Symbol *target);

/* Whether they are one variable, or may share bytes: by EQUIVALENCE, as a whole and its part, or
 * through a pointer. Dummies and views count as distinct: a fast form tests them at run time. */
bool variables_overlap(const Symbol *a, const Symbol *b);
