/* Objects of derived type: their components, constructors and assignment. */
#pragma once

#include "frontend/semantics/scope.h"

/* `PARENT%NAME`: a scalar, or a whole array that is to get subscripts if `subscripted`. */
const Expr *resolve_component(Scope *scope, const Syntax *syntax, bool subscripted);

/* `TYPE(arguments)`: a constant in a declaration, and else a temporary that hoisted statements
 * fill. */
const Expr *resolve_structure(Scope *scope, const Record *record, const Syntax *arguments,
                              Span span);

/* Adds to `items` what stands for a scalar I/O item of derived type: its components, in order. */
void add_io_components(Scope *scope, const Expr *structure, GPtrArray *items);

/* Intrinsic assignment to a scalar variable, which it allocates first if need be. The back end
 * copies the allocatable components of a structure. */
Block scalar_assignment(Scope *scope, const Expr *target, const Expr *value);
