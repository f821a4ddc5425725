/* The remarks of one region, drafted as its loops are planned. */
#include "transforms/planner/planner.h"

#include "frontend/build.h"

Remark *planner_remark(const Planner *planner, const Stmt *loop)
{
    const Stmt *source = stmt_source(loop);
    Remark *remark = g_hash_table_lookup(planner->remarks, source);

    if (!remark) {
        remark = NEW(planner->region->arena, Remark);
        *remark = (Remark){.loop = source, .transforms = arena_list(planner->region->arena)};
        g_hash_table_insert(planner->remarks, (void *)source, remark);
    }
    return remark;
}

void planner_explain(const Planner *planner, const Stmt *loop, Verdict verdict)
{
    Remark *remark = planner_remark(planner, loop);

    if (!remark->plan && !remark->reason) {
        remark->reason = verdict.reason;
        remark->obstacle = verdict.span;
        remark->blame = verdict.blame;
    }
}

void planner_report_threads(const Planner *planner, const Stmt *loop, const char *how)
{
    Remark *remark = planner_remark(planner, loop);

    remark->reason =
        remark->plan ? arena_printf(planner->region->arena, "%s; %s", remark->reason, how) : how;
    remark->plan |= PLAN_THREADS;
    remark->blame = (Blame){0};
}
