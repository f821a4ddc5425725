/* Declarations of local variables. */
#pragma once

#include "backend/c/state.h"

/* Writes the declarations of what the innermost scope used, then its lines, then the statements
 * that release its memory. */
void c_close_scope(CWriter *writer);

/* Whether the scope that declares the variable must release memory for it. `own_copy` says
 * that the scope is a helper's or a thread's. */
bool c_needs_release(CWriter *writer, const Symbol *variable, bool own_copy);

/* Whether a local structure is so large that the unit has only a pointer to it. */
bool c_is_on_heap(CWriter *writer, const Symbol *structure);

/* `float a[200]`, for a variable of constant size. */
const char *c_fixed_declarator(CWriter *writer, const Symbol *variable, const char *name,
                               const char *count);

/* Compilers follow the elements of a smaller variable, and warn of paths that never set them. */
enum { LARGEST_ZEROED = 1 << 7 };
