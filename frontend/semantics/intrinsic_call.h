/* Calls of intrinsic procedures. */
#pragma once

#include "frontend/semantics/intrinsic_table.h"

/* NULL if the name is not an intrinsic's. Fails if it is one that is not supported. */
const IntrinsicForm *find_intrinsic(Scope *scope, const char *name, bool subroutine, Span span);

/* Whether the function could be called with `count` INTEGER arguments. */
bool intrinsic_takes_integers(Scope *scope, const IntrinsicForm *form, int count);

const Expr *call_intrinsic_function(Scope *scope, const IntrinsicForm *form, const Syntax *syntax);
Block call_intrinsic_subroutine(Scope *scope, const IntrinsicForm *form, const Syntax *arguments,
                                Span span);

/* Makes the name a SYMBOL_INTRINSIC, with the dummies and the value of the specific function. */
void define_passed_intrinsic(Scope *scope, Name *name, Span span);
