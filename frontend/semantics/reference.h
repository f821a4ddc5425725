/* References to names: variables, elements, substrings and calls. */
#pragma once

#include "frontend/semantics/scope.h"

/* A variable, a whole array or a PARAMETER. */
const Expr *resolve_name(Scope *scope, const Syntax *syntax);

/* Whatever is followed by parentheses. */
const Expr *resolve_apply(Scope *scope, const Syntax *syntax);

/* The left side of an assignment. */
const Expr *resolve_target(Scope *scope, const Syntax *syntax);

/* The name, complete, and marked as referred to. */
Name *name_referenced(Scope *scope, const Syntax *syntax);

const Expr *label_expr(Scope *scope, const Syntax *syntax);
