/* COMMON blocks and EQUIVALENCE classes in C. */
#pragma once

#include "backend/c/state.h"

/* Whether it is a variable of a module or a host that is a C variable of the file. */
bool c_is_global(const Symbol *variable);

/* Makes known how the unit lays out its COMMON blocks. */
void c_register_commons(CWriter *writer, const Unit *unit);
void c_write_commons(CWriter *writer);

/* The variable as a member of its block or class. */
const char *c_member(CWriter *writer, const Symbol *variable, bool read);

/* The local union of an EQUIVALENCE class: its name, and its declaration. */
const char *c_overlay(CWriter *writer, Storage *storage, bool read);
void c_declare_overlay(CWriter *writer, const Storage *storage, const char *name);
