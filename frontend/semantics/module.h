/* What a module offers, and what a unit takes of it. */
#pragma once

#include "frontend/semantics/scope.h"

void declare_use(Scope *scope, const Statement *statement);

/* What the USE statements give under this spelling, or NULL. `used` may be NULL. */
Name *used_find(Used *used, const char *spelling);

/* A PUBLIC or PRIVATE statement; and that attribute, as `keyword` says, for one name. */
void declare_access(Scope *scope, const Statement *statement);
void give_access(Scope *scope, const char *spelling, const char *keyword, Span span);

/* Fails if the variable is PROTECTED, and its module is not around the unit. */
void check_protection(Scope *scope, const Name *name, Span span);
