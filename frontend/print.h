/* The AST as free-form Fortran that gfortran compiles. */
#pragma once

#include "frontend/ast.h"

/* On one line, without blanks in subscripts: `Y(I-1)`. */
const char *fortran_expr(Arena *arena, const Expr *expr);

void fortran_print_block(GString *out, Block block, int indent);

/* A fragment is printed as a fragment; any other unit whole, with its declarations. */
void fortran_print_unit(GString *out, const Unit *unit);

/* Whether that says all of it: not so with modules, interfaces, derived types or descriptors. */
bool fortran_can_print(const Unit *unit);

/* Statements of the unit, with declarations for those of their variables that the source lacks. */
void fortran_print_excerpt(GString *out, const Unit *unit, Block block);
