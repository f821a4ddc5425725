/* Program units in C. */
#pragma once

#include "backend/c/state.h"

/* Makes known the unit's procedures and COMMON blocks. All units come before any is written. */
void c_register_unit(CWriter *writer, const Unit *unit);

/* Appends the unit's functions, with what only they need. */
void c_write_unit(CWriter *writer, const UnitPlan *plan, GString *out);

/* `void daxpy_(const int *n, ...)`, for an entry of the unit that was last written. */
const char *c_heading(CWriter *writer, const Entry *entry);

void c_return_statement(CWriter *writer, const Expr *alternate);
