/* Declarations of local variables. */
#pragma once

#include "backend/c/state.h"

/* Writes the declarations of what the innermost scope used, then its lines, then the statements
 * that release its memory. */
void c_close_scope(CWriter *writer);

/* `float a[200]`, for a variable of constant size. */
const char *c_fixed_declarator(CWriter *writer, const Symbol *variable, const char *name,
                               const char *count);

/* Compilers follow the elements of a smaller variable, and warn of paths that never set them. */
enum { LARGEST_ZEROED = 1 << 7 };
