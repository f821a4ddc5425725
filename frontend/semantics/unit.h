/* Giving one program unit its meaning. */
#pragma once

#include "frontend/semantics/scope.h"

/* `statements` runs from the heading, if there is one, to the END, if there is one. With no
 * heading, they are a fragment if the dialect's form says so, and else a main program.
 * Returns NULL if the unit has errors. */
Unit *resolve_unit(Scope *scope, const GPtrArray *statements, const char *path);
