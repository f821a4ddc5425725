/* Procedures whose interface is explicit: contained ones, and those of interface blocks. Each has a
 * scope of its own, whose specifications are resolved when they are first needed. */
#pragma once

#include "frontend/semantics/scope.h"

/* A CONTAINS, INTERFACE or PROCEDURE statement. */
void declare_procedures(Scope *scope, const Statement *statement);

/* Once all is declared: finds the procedures that such a statement names. */
void connect_procedures(Scope *scope, const Statement *statement);

bool is_c_identifier(const char *text);

/* Once the specifications are resolved: gives entries and variables their names for the linker. */
void give_labels(Scope *scope);

/* How a procedure is called; NULL if its interface is implicit. */
const Entry *interface_of(Scope *scope, Name *procedure, Span span);

bool is_elemental(const Name *procedure);

/* The procedure as a name of this unit, since what a call does is told in the caller's terms. */
Name *stand_in(Scope *scope, Name *procedure);

/* The same, as a symbol that is called or passed on. */
Name *own_procedure(Scope *scope, Name *procedure, Span span);
