/* A helper copies its scalars in and back out. Where threads share one, as they do the flag of
 * IF (A(I) < 0) FOUND = .TRUE., a thread that has not set it would put back a stale value. */
#include "transforms/planner/team.h"

#include "analysis/access.h"
#include "analysis/liveness.h"
#include "frontend/branch.h"
#include "frontend/part.h"
#include "frontend/walk.h"

static bool is_shared(const Team *team, const Symbol *variable)
{
    if (variable->threadprivate || variable->temporary)
        return false;
    for (; team; team = team->outer) {
        if (list_has(team->construct->privates, variable))
            return false;
        if (team->construct->kind == OPENMP_PARALLEL)
            return true;
    }
    return variable->dummy || variable->saved || variable->storage;
}

Verdict team_check(Arena *arena, const Team *team, const Stmt *loop)
{
    const GPtrArray *written = variables_written(arena, loop->loop.body);

    for (guint i = 0; i < written->len; i++) {
        const Symbol *variable = written->pdata[i];

        if (variable->rank == 0 &&
            (is_shared(team, symbol_root(variable)) || symbol_is_through_pointer(variable)) &&
            !always_written(loop->loop.body, variable))
            return decline(arena, loop->span,
                           "it may set %s, which other threads share, or leave it alone",
                           variable->name);
    }
    return allow();
}

static bool is_do(const Stmt *stmt)
{
    return stmt->kind == STMT_DO;
}

const Stmt *team_shared_loop(const OpenMp *construct)
{
    return openmp_shares_loop(construct) ? block_find(construct->body, is_do) : NULL;
}
