/* Host association in a procedure that contains others. */
#pragma once

#include "frontend/semantics/procedure/argument.h"

/* Gives each internal procedure a hidden dummy for each variable of the host that it needs. The
 * host's specifications are resolved, and its body is not. */
void capture_host_variables(Scope *host);

/* What a call passes for the procedure's hidden dummy of this number. */
Argument hidden_argument(Scope *scope, const Name *procedure, int number, Span span);

/* What a name that the procedure sees is to its caller: itself, unless it is a hidden dummy. */
Name *name_for_caller(Scope *scope, const Name *procedure, Name *name, Span span);

/* A procedure as an actual argument: its name, with any hidden arguments bound to it. */
const Expr *procedure_value(Scope *scope, const Name *procedure, Span span);
