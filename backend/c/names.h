/* The names that Fortran's have in C. */
#pragma once

#include "backend/c/state.h"

/* As gfortran names a procedure or a COMMON block for the linker. */
const char *c_external_name(CWriter *writer, const char *name);

/* The C name of what the linker knows by `label`: `__grid_MOD_dx` is `grid_dx`. Where the two
 * differ, c_linker_name gives what its declaration must end with; and else "". */
const char *c_labelled_name(CWriter *writer, const char *label);
const char *c_linker_name(CWriter *writer, const char *name);

/* `name` itself, or with an underscore if C or the run-time library has a use for it. */
const char *c_unreserved(CWriter *writer, const char *name);

/* Names the unit's symbols, before any made-up name can take their spelling. */
void c_name_symbols(CWriter *writer);
const char *c_name(CWriter *writer, const Symbol *symbol);
void c_set_name(CWriter *writer, const Symbol *symbol, const char *name);

/* A name like `stem` that nothing else in the unit has, or will have. */
const char *c_unit_name(CWriter *writer, const char *stem);

/* Likewise, for a static function or a type: no other one in the file has it. */
const char *c_static_name(CWriter *writer, const char *stem);

/* Frees the function's fresh names from the `first`. */
void c_release_names(CWriter *writer, guint first);
