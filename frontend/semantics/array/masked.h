/* WHERE and FORALL, as statements and as constructs. */
#pragma once

#include "frontend/semantics/scope.h"

/* The statements that carry out either, with all of its body. */
Block resolve_masked(Scope *scope, const Statement *statement);
