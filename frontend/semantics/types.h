/* Resolving what the specifications say of a name. */
#pragma once

#include "frontend/semantics/scope.h"

/* As the source would spell it: "INTEGER", "REAL*8". */
const char *type_name(Scope *scope, Type type);

bool type_is_numeric(Type type);
Type character_type(Scope *scope, int64_t length); /* negative if it is not constant */
Type double_type(Scope *scope, BaseType base, Span span);

/* Fails unless the kind exists and is supported. */
Type type_of_kind(Scope *scope, BaseType base, int64_t kind, Span span);

/* The length that a CHARACTER type gives; or NULL. */
const Syntax *length_in(const Syntax *type);

/* `length` is the entity's own, as in `NAME*8`; or NULL. */
Type resolve_type(Scope *scope, const Syntax *syntax, const Syntax *length);

/* Resolves the name's declared type, bounds and PARAMETER value, once. */
void name_complete(Scope *scope, Name *name);
void complete_step(Scope *scope, void *name); /* as a Step */

/* The same, and then gives it its implicit type if it has no other. `span` is where it is used. */
Type name_type(Scope *scope, Name *name, Span span);

/* The syntax of a CHARACTER variable's length; NULL if it has none. */
const Syntax *declared_length(const Name *string);
