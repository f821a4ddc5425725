/* Intrinsic functions of constants. */
#pragma once

#include "frontend/semantics/constant.h"

/* `operands` has three elements, those past the node's count being zero. False if the function is
 * not one that is folded. */
bool fold_intrinsic(Scope *scope, const Expr *expr, const Constant *operands, Constant *value);
