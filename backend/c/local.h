/* Where the variables of a scope live, and what is done for them on the way in and out. `own_copy`
 * says that the scope is a helper's or a thread's. */
#pragma once

#include "backend/c/scope.h"

typedef enum { ON_STACK, ON_HEAP, STATIC } Lifetime;

Lifetime c_lifetime(CWriter *writer, const Symbol *variable, bool own_copy);

/* Whether a local structure is so large that the function in hand has only a pointer to it. */
bool c_is_on_heap(CWriter *writer, const Symbol *structure);

/* An OPTIONAL dummy, or one that is looked into on the way in though some ENTRY may lack it. */
bool c_may_be_absent(CWriter *writer, const Symbol *variable);

/* Whether it begins with the scope, and needs statements for that: a local or a result of a type
 * with defaults, or an INTENT(OUT) dummy. */
bool c_needs_beginning(CWriter *writer, const Binding *binding, bool own_copy);
void c_begin_variable(CWriter *writer, Binding *binding);

/* Whether the scope that declares the variable must release memory for it. */
bool c_needs_release(CWriter *writer, const Symbol *variable, bool own_copy);
void c_release_variable(CWriter *writer, const Binding *binding, bool own_copy);
