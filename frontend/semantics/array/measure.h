/* SIZE, LBOUND, LEN and the other inquiries into how large something is. */
#pragma once

#include "frontend/semantics/intrinsic_arguments.h"

const Expr *measure(Scope *scope, const IntrinsicCall *call, Type result);

int argument_rank(const Argument *argument);
