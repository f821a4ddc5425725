/* What a call may read and write, in the terms of the unit that makes it. */
#pragma once

#include "frontend/ast.h"

typedef struct {
    bool read, written;
} ArgumentEffect;

struct Effects {
    bool opaque; /* it may do more: I/O, STOP, or change what the caller cannot name */
    int count;   /* of `arguments`; any further one may be both read and written */
    const ArgumentEffect *arguments;
    GPtrArray *reads, *writes; /* of the caller's Symbol: what it reaches without an argument */
};
