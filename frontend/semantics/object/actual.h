/* Actual arguments as data: what each is, and the form in which a dummy gets it. */
#pragma once

#include "frontend/semantics/array/sweep.h"

typedef struct Actual {
    const Expr *value; /* a scalar, a whole array, or the element that `sweep` has reached */
    Sweep sweep;       /* of a section or an array expression; its rank is 0 for the others */
    int rank;
    bool variable; /* the procedure can store into it */
} Actual;

/* Any argument but a procedure or a label. NULL() has the type TYPE_NONE. It joins no open sweep.
 */
Actual resolve_actual(Scope *scope, const Syntax *syntax);

/* For an elemental procedure: its element in the open sweep, or the scalar that it is. */
const Expr *actual_element(Scope *scope, const Actual *actual);

/* The operand of the call: a place, a descriptor, or the POINTER or ALLOCATABLE itself. `dummy` is
 * NULL without an explicit interface. What prepares it is hoisted; `after` gets what must follow
 * the call, which is then to be a statement of its own. */
const Expr *pass_actual(Scope *scope, const Actual *actual, const Symbol *dummy, Block *after);

/* The value of a function whose `result` is an array, a POINTER or ALLOCATABLE, a string of varying
 * length, or owns memory: a temporary that a hoisted statement fills. `extents` are those of an
 * explicit shape, in the caller's terms. */
const Expr *receive_result(Scope *scope, const Expr *call, const Symbol *result,
                           const Expr *const *extents);
