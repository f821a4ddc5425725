/* The definitions of derived types. A type is a Name of the kind SYMBOL_TYPE, and each of its
 * components a Name that no scope lists. */
#pragma once

#include "frontend/semantics/scope.h"

void declare_record(Scope *scope, const Statement *definition);

/* Resolves the components and lays them out. */
void complete_record(Scope *scope, Name *name);

/* `TYPE(NAME)` */
Type derived_type(Scope *scope, const Syntax *syntax);

/* Fails unless the type has the component, and it is not PRIVATE to another module. */
const Symbol *find_component(Scope *scope, const Record *record, const char *spelling, Span span);
