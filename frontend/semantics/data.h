/* Initial values: DATA statements, and initializers in declarations. */
#pragma once

#include "frontend/semantics/scope.h"

void initialize_from_data(Scope *scope, const Statement *statement);
void initialize_from_declaration(Scope *scope, Name *name);

/* Puts the name's initializers in order, once all are known. Of two for one element, the later
 * holds. */
void initializers_finish(Scope *scope, Name *name);
