/* Headings and specification statements. */
#pragma once

#include "frontend/semantics/scope.h"

/* Adds an entry to the unit, from a SUBROUTINE, FUNCTION or ENTRY statement. */
void declare_entry(Scope *scope, const Statement *statement);

/* Records what a specification statement says of names. Nothing is resolved yet. */
void declare(Scope *scope, const Statement *statement);

void declare_attributes(Scope *scope, Name *name, const Syntax *attributes);
