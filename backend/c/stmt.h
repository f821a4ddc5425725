/* Statements in C. */
#pragma once

#include "backend/c/state.h"

/* The label at which the unit's function starts for an ENTRY. */
const char *c_entry_label(CWriter *writer, const Entry *entry);

/* `goto label`, under `condition` unless that is NULL. */
void c_goto(CWriter *writer, const char *condition, int label);

/* Whether the assignment is written with an operator such as `+=`. */
bool c_updates_target(CWriter *writer, const Expr *target, const Expr *value);
