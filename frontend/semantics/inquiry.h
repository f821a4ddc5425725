/* The intrinsics that ask about a type or a shape. */
#pragma once

#include "frontend/semantics/intrinsic_arguments.h"

const Expr *answer_inquiry(Scope *scope, const IntrinsicCall *call, Type result);
