/* Calls of functions and subroutines. */
#pragma once

#include "frontend/semantics/procedure/argument.h"

/* `NAME(arguments)`, where the name is no array. */
const Expr *resolve_function_call(Scope *scope, Name *name, const Syntax *syntax);

/* What follows CALL. The first statement is the call, unless that is elemental. */
Block resolve_call(Scope *scope, const Syntax *syntax);

/* The same for a specific procedure, whose arguments are resolved. */
const Expr *call_function(Scope *scope, Name *procedure, Arguments arguments, Span span);
Block call_subroutine(Scope *scope, Name *procedure, Arguments arguments, Span span);
