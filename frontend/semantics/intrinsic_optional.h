/* OPTIONAL dummy arguments that are passed on to intrinsics. */
#pragma once

#include "frontend/semantics/intrinsic_arguments.h"

/* Gives each optional argument that may be absent at run time its default in that case. */
void supply_defaults(Scope *scope, const IntrinsicCall *call);
