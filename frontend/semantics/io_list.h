/* The items of READ, WRITE, PRINT and INQUIRE. */
#pragma once

#include "frontend/semantics/array/sweep.h"

void resolve_io_list(Scope *scope, Stmt *stmt, const Syntax *syntax);

/* A scalar, an element in a sweep, or a whole array whose size is declared, which has no sweep. */
Array resolve_io_data(Scope *scope, const Syntax *syntax);
