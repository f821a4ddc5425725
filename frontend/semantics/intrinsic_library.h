/* The intrinsic functions that are not pure; intrinsic_call.h has the subroutines. */
#pragma once

#include "frontend/semantics/intrinsic_arguments.h"

const Expr *library_function(Scope *scope, const IntrinsicCall *call);
