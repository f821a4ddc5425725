/* What reading and rewriting a statement share. */
#pragma once

#include "frontend/ast.h"

/* Where a statement keeps its expression number `index`, which may be NULL; NULL after the last. */
const Expr **expression_place(Stmt *stmt, int index);
