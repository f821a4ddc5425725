/* Headings and specification statements. */
#pragma once

#include "frontend/semantics/scope.h"

/* Adds an entry to the unit, from a SUBROUTINE, FUNCTION or ENTRY statement. */
void declare_entry(Scope *scope, const Statement *statement);

/* Records what a specification statement says of names. Nothing is resolved yet. */
void declare(Scope *scope, const Statement *statement);

/* Whether an assignment that comes before any action defines a statement function. */
bool is_statement_function(const Scope *scope, const Statement *statement);
void declare_statement_function(Scope *scope, const Statement *statement);

/* Once the whole unit has been read: types what is left, checks each name's attributes against
 * each other, and lists the unit's symbols. */
void declare_finish(Scope *scope);
