/* The ALLOCATE and DEALLOCATE statements. */
#pragma once

#include "frontend/semantics/scope.h"

/* The statements that carry out either. */
Block resolve_allocation(Scope *scope, const Statement *statement);
