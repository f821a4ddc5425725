/* A callee's statements in the names of its caller, for inlining. */
#pragma once

#include "analysis/facts.h"
#include "transforms/verdict.h"

/* Adds to `result` what does the work of `call`, made by `stmt` of `caller`. `body` is the
 * callee's, with no call or RETURN left. Its locals become temporaries of the caller, and `value`
 * the one that holds a function's result. */
Verdict bind_arguments(Arena *arena, Unit *caller, const Stmt *stmt, const Expr *call,
                       const Unit *callee, Block body, Block *result, const Expr **value);
