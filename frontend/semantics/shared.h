/* Variables that several units share. */
#pragma once

#include "frontend/semantics/scope.h"

/* As gfortran names something of a module for the linker. What belongs to another host gets a name
 * of the same kind, which only tells it from others. */
const char *contained_label(const Scope *host, const char *name);

/* Gives each variable of a module storage of its own. */
void share_module_variables(Scope *scope);

/* Lists among the unit's symbols those of other units that it mentions. */
void list_shared_symbols(Scope *scope);
