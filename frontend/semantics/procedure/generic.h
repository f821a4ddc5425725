/* Generic names, defined operators and defined assignment. */
#pragma once

#include "frontend/semantics/procedure/argument.h"

/* The one spelling of OPERATOR(==) and OPERATOR(.EQ.), and their like; any other is its own. */
const char *generic_spelling(const char *text);

void declare_generic(Scope *scope, const Syntax *syntax);

/* A generic with the specifics of both. */
Name *generics_merged(Scope *scope, const Name *first, const Name *second);

/* The specific procedure that takes these arguments; or NULL. */
Name *choose_specific(Scope *scope, const Name *generic, Arguments arguments, Span span);

/* The value of an operation that an interface defines. Otherwise NULL, and `*syntax` may have
 * become the same operation on operands that are resolved already. */
const Expr *defined_operation(Scope *scope, const Syntax **syntax);

/* Whether an interface defines the assignment; `*block` is then what it does. */
bool defined_assignment(Scope *scope, const Statement *statement, Block *block);

/* The same in two steps, for WHERE and FORALL: the procedure, or NULL; and its call for one
 * element. */
Name *assigning_procedure(Scope *scope, const Statement *statement, Arguments *sides);
Stmt *defined_store(Scope *scope, Name *procedure, const Expr *target, const Expr *value,
                    Span span);
