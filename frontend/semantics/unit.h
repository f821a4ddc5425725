/* Giving one program unit its meaning. */
#pragma once

#include "frontend/semantics/scope.h"

/* The stages of a unit's specifications: what they say of each name is gathered, and then resolved.
 * Each is done once, and returns false if reading on would only report false errors. */
bool gather_unit(Scope *scope);
bool specify_unit(Scope *scope);

/* Adds the unit and those that it contains to `units`, unless it has errors or is imported. With no
 * heading it is a fragment if the dialect's form says so, and else a main program. Returns whether
 * its names can be relied on. */
bool resolve_unit(Scope *scope, GPtrArray *units);

/* Adds those procedures of an imported module that are called. None may call one before it. */
void resolve_called_procedures(Scope *module, GPtrArray *units);
