/* C_LOC, C_FUNLOC, C_SIZEOF and C_F_POINTER. */
#pragma once

#include "frontend/semantics/scope.h"

/* Whether the name is one of those that ISO_C_BINDING declares INTRINSIC. */
bool is_interoperation(const Name *name);

const Expr *interoperation_value(Scope *scope, const Name *function, const Syntax *call);
Block interoperation_call(Scope *scope, const Name *subroutine, const Syntax *list, Span span);
