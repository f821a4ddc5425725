/* Argument association: which actual argument each dummy gets, and in what form. */
#pragma once

#include "frontend/semantics/object/actual.h"

typedef struct {
    const char *keyword;  /* or NULL */
    const Syntax *syntax; /* without the keyword; NULL for an argument that is absent */
    Name *procedure;      /* if it is one */
    Actual actual;        /* its `value` is there for a procedure and for a label too */
} Argument;

typedef struct {
    Argument *items;
    int count;
} Arguments;

Arguments resolve_arguments(Scope *scope, const Syntax *list);
Argument resolve_argument(Scope *scope, const Syntax *syntax);

/* Syntax for the argument that evaluates nothing again. */
Syntax *argument_syntax(Scope *scope, const Argument *argument);

/* Fills `ordered` with an argument for each dummy that the source declares. Returns NULL; or why
 * they do not fit, and then `*where` is the place. To choose among specifics takes an `exact` fit.
 */
const char *associate(Scope *scope, Name *procedure, Arguments given, bool exact,
                      Arguments *ordered, Span *where);

/* The operand for a call. `dummy` is NULL without an explicit interface. */
const Expr *pass_argument(Scope *scope, const Argument *argument, const Symbol *dummy,
                          Block *after);
