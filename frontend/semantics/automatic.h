/* Variables whose size only statements can work out, as that of B(COUNT(A > 0)) needs a loop. */
#pragma once

#include "frontend/semantics/scope.h"

/* A Step for each name, before any is completed. */
void automatic_step(Scope *scope, void *data);

/* Makes the variable ALLOCATABLE, and returns the statements that allocate it as declared. */
Block allocate_as_declared(Scope *scope, Name *name);
