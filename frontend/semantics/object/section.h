/* Sections as descriptors can say them: a start, and a stride for each dimension. */
#pragma once

#include "frontend/semantics/array/sweep.h"

/* The EXPR_SECTION whose elements the sweep of a variable reaches; NULL if none can say them. */
const Expr *section_of(Scope *scope, const Expr *element, const Sweep *sweep);

const Expr *whole_section(Scope *scope, const Expr *array);
