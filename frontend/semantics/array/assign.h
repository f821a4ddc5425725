/* Assignments, to scalars and to arrays. */
#pragma once

#include "frontend/semantics/scope.h"

/* The statements that carry it out, after those that it hoists. */
Block resolve_assignment(Scope *scope, const Statement *statement);
