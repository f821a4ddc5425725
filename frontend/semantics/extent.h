/* Bounds for the arrays that a fragment does not declare. */
#pragma once

#include "frontend/semantics/scope.h"

/* Where no bound can be worked out, adds a variable for the size. */
void infer_extents(Scope *scope);
