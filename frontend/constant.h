/* The value of a scalar, as folding and the interpreter compute with it. */
#pragma once

#include "frontend/ast.h"

typedef struct {
    Type type;
    int64_t integer;        /* INTEGER, and LOGICAL as 0 or 1 */
    double _Complex number; /* REAL and COMPLEX, rounded to the kind */
    const char *bytes;      /* CHARACTER */
    int length;
} Constant;
