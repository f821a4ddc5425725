/* Loops that the threads of the source's own OpenMP run. */
#pragma once

#include "frontend/ast.h"
#include "transforms/verdict.h"

/* The constructs around a loop, from the inside out. */
typedef struct Team Team;
struct Team {
    const OpenMp *construct;
    const Team *outer;
};

/* Whether a fast form could run in each thread of the team. */
Verdict team_check(Arena *arena, const Team *team, const Stmt *loop);

/* The loop whose trips the construct shares out; or NULL. */
const Stmt *team_shared_loop(const OpenMp *construct);
