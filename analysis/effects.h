/* What a call may read and write, in the terms of the unit that makes it. */
#pragma once

#include "frontend/ast.h"

typedef struct {
    const Symbol *dummy; /* NULL for an alternate return */
    bool read;           /* the value that it has before the call */
    bool written;
    bool filled; /* all of it, or of an array all from `first` to `last`, is sure to be written */

    /* The offsets of the lowest and highest elements touched, in terms of the other dummies; or
     * NULL if they are not known. */
    const Expr *first, *last;
} ArgumentEffect;

struct Effects {
    bool opaque; /* it may do more: I/O, STOP, or change what the caller cannot name */
    int count;   /* of `arguments`; any further one may be both read and written */
    const ArgumentEffect *arguments;
    GPtrArray *reads, *writes; /* of the caller's Symbol: what it reaches without an argument */
};
