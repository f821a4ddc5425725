/* Specification expressions. */
#pragma once

#include "frontend/semantics/scope.h"

/* A bound or a length. PARAMETER names stay in it, where later stages can see through them. */
const Expr *specification_expression(Scope *scope, const Syntax *syntax);
