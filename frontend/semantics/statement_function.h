/* Statement functions. */
#pragma once

#include "frontend/semantics/scope.h"

/* Whether an assignment that comes before any action defines a statement function. */
bool is_statement_function(const Scope *scope, const Statement *statement);
void declare_statement_function(Scope *scope, const Statement *statement);
