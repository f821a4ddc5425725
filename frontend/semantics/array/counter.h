/* The indices of FORALL, DO CONCURRENT and constructors, which hide any variable of their name. */
#pragma once

#include "frontend/semantics/array/sweep.h"

/* A loop without a body, whose bounds are resolved here. NULL for `type` means that of the name.
 * The name does not mean the new variable until `counter_open`. */
Loop resolve_counter(Scope *scope, const Syntax *name, const Syntax *type,
                     const Syntax *const bounds[3]);

/* Until `scope_reveal`. */
void counter_open(Scope *scope, const Syntax *name, const Loop *loop);

/* The parentheses of a FORALL or a DO CONCURRENT. */
typedef struct {
    int rank;
    Loop *loops;        /* in the order written */
    const Syntax *mask; /* or NULL */
} Header;

/* Opens its counters too. */
Header resolve_header(Scope *scope, const Statement *statement);

/* Sorts the loops, the innermost first, by where their indices stand in the subscripts of `body`.
 */
void order_counters(Header header, Block body);

/* Once the body is read: where an index can share its namesake, it becomes that variable. */
void merge_counters(Scope *scope);
