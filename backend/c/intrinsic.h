/* Intrinsic procedures in C, but for those whose value is a string. */
#pragma once

#include "backend/c/expr.h"

Code c_intrinsic(CWriter *writer, const Expr *expr);
