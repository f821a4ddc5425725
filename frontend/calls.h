/* Holds calls against the external procedures of the same program. */
#pragma once

#include "frontend/ast.h"
#include "support/diagnostic.h"

/* Refuses each procedure that a unit calls without the explicit interface that it needs. */
void check_calls(Diagnostics *diagnostics, const Program *program);
