/* Which statements a fast form may hold. */
#pragma once

#include "frontend/ast.h"
#include "transforms/verdict.h"

/* Whether `stmt` can move into a helper: no output, no branch in or out, and only variables that
 * can be passed on their own. */
Verdict helper_can_hold(Arena *arena, const Stmt *stmt);

/* Whether `loop` is worth making a region of. An innermost loop may still have branches out, which
 * its cure leaves outside the helper. */
Verdict region_can_hold(Arena *arena, const Stmt *loop);
