/* The EXTRINSIC prefix, and the attributes of such a procedure's dummies. */
#pragma once

#include "frontend/semantics/scope.h"

/* Once the specifications are resolved. The heading need not have the prefix. */
void declare_extrinsic(Scope *scope, const Statement *heading);

/* False unless the attribute is PASS_BY, LAYOUT or MAP_TO. */
bool give_extrinsic_attribute(Scope *scope, Name *name, const Syntax *attribute);
