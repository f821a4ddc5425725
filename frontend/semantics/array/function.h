/* The intrinsic functions of whole arrays: reductions and shifts. */
#pragma once

#include "frontend/semantics/array/sweep.h"
#include "frontend/semantics/intrinsic_arguments.h"

/* The call's arguments have been resolved under `sweep`. */
const Expr *array_function(Scope *scope, const IntrinsicCall *call, const Sweep *sweep);
