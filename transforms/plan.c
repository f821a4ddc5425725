/* The planner's top level: a plan for each unit, with a remark on each of its loops. */
#include "transforms/plan.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/planner/planner.h"

Remark *planner_remark(const Planner *planner, const Stmt *loop)
{
    return g_hash_table_lookup(planner->remarks, stmt_source(loop));
}

static void add_remarks(Arena *arena, GPtrArray *remarks, Block block, int depth)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];
        const Block *inner;

        if (stmt->kind == STMT_DO) {
            Remark *remark = NEW(arena, Remark);

            *remark = (Remark){.loop = stmt,
                               .depth = depth,
                               .transforms = arena_list(arena),
                               .reason = "loop optimization is off",
                               .obstacle = stmt->span};
            g_ptr_array_add(remarks, remark);
        }
        for (int k = 0; (inner = stmt_block(stmt, k)); k++)
            add_remarks(arena, remarks, *inner, depth + (stmt->kind == STMT_DO));
    }
}

static UnitPlan *plan_unit(Arena *arena, Unit *unit)
{
    UnitPlan *result = NEW(arena, UnitPlan);

    *result = (UnitPlan){.unit = unit, .body = unit->body, .remarks = arena_list(arena)};
    add_remarks(arena, result->remarks, unit->body, 1);
    return result;
}

Plan *plan_program(Arena *arena, const Program *program, const PlanOptions *options)
{
    Plan *plan = NEW(arena, Plan);

    *plan = (Plan){*options, facts_new(arena, program), arena_list(arena)};
    for (guint i = 0; i < program->units->len; i++)
        g_ptr_array_add(plan->units, plan_unit(arena, program->units->pdata[i]));
    return plan;
}
