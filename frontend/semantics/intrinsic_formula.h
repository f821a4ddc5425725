/* Intrinsics that are written with simpler ones, so that no later stage need know them. */
#pragma once

#include "frontend/semantics/intrinsic_arguments.h"

const Expr *intrinsic_formula(Scope *scope, const IntrinsicCall *call);

/* MAX or MIN of strings. */
const Expr *extreme_string(Scope *scope, const IntrinsicCall *call);

/* What MVBITS stores in its argument TO. */
const Expr *moved_bits(Scope *scope, const IntrinsicCall *call);
