/* Internal procedures as arguments. */
#pragma once

#include "backend/c/procedure.h"

/* An expression that stores the procedure's hidden arguments, `values` and then their `lengths`,
 * and gives a function that takes only the others. */
const char *c_closure(CWriter *writer, Procedure *procedure, const GPtrArray *values,
                      const GPtrArray *lengths);
