/* Vectorizing the part of a loop that allows it.
 *
 * A processor runs light work in the shadow of a serial chain anyway, so this pays only for
 * divisions, roots, functions and long formulas. */
#include "transforms/planner/partial.h"

#include "analysis/access.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/strips.h"
#include "transforms/loops.h"
#include "transforms/nest/work.h"

enum { MOST_GROUPS = 24 };

/* In scalar cycles a trip: what an operand must cost to get a statement of its own, and what the
 * vector loops must take over to repay each further loop. */
static const double heavy_cycles = 4, loop_cycles = 7;

static double trip_cycles(Arena *arena, const Stmt *loop, Block body)
{
    const Expr *one = expr_integer(arena, INTEGER_TYPE, 1);
    Stmt *once =
        stmt_do(arena, loop, (Loop){loop->loop.variable, one, one, one, body, false, NULL});

    return work_of(arena, block_of(arena, once)).cycles;
}

/* ---- Taking heavy operands out of statements ---- */

typedef struct {
    Region *region;
    const Stmt *loop, *stmt;
    const GPtrArray *pending; /* what this statement and the later ones write */
    Block body;
} Extraction;

static const Expr *extract(const Expr *expr, void *data)
{
    Extraction *extraction = data;
    Region *region = extraction->region;
    Arena *arena = region->arena;

    if (expr->type.base == TYPE_LOGICAL || expr->type.base == TYPE_CHARACTER ||
        (expr->kind == EXPR_INTRINSIC && expr->intrinsic == INTRINSIC_MERGE))
        return expr;
    if (!expr_is_invariant(expr, extraction->pending))
        return NULL;

    Stmt *own = stmt_assign(arena, extraction->stmt, expr_integer(arena, expr->type, 0), expr);

    if (trip_cycles(arena, extraction->loop, block_of(arena, own)) < heavy_cycles)
        return expr;

    Symbol *scalar = unit_temporary(arena, region->unit, "TERM", expr->type);

    scalar->value = expr;
    own->assign.target = expr_name(arena, scalar);
    block_add(arena, &extraction->body, own);
    return own->assign.target;
}

static void extract_operands(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    Block body = loop->loop.body;
    Extraction extraction = {.region = region, .loop = loop};

    for (int i = 0; i < body.count; i++) {
        const Stmt *stmt = extraction.stmt = body.items[i];
        Stmt *made = stmt_rewrite(arena, stmt, NULL, NULL);

        extraction.pending = variables_written(arena, block_slice(body, i, body.count));
        if (stmt->kind == STMT_ASSIGN && !expr_is_invariant(stmt->assign.value, extraction.pending))
            made->assign.value = expr_rewrite(arena, stmt->assign.value, extract, &extraction);
        block_add(arena, &extraction.body, made);
    }
    region_replace(region, loop, block_of(arena, loop_with_body(arena, loop, extraction.body)),
                   NULL);
}

/* ---- Choosing the loops ---- */

/* By group: the scalar cycles that vectors would take over, or 0 if it has to stay scalar. */
static const double *weigh_groups(const Planner *planner, Stmt *loop, Groups groups,
                                  WholePlanner *plan_whole)
{
    Region *region = planner->region;
    Planner trial = {
        .options = planner->options, .region = region, .remarks = arena_map(region->arena)};
    Checkpoint *start = region_checkpoint(region);
    const GPtrArray *loops = distribute_in_strips(region, loop, groups);
    double *cycles = NEW_ARRAY(region->arena, double, groups.count);

    for (int i = 0; i < groups.count; i++) {
        Stmt *part = loops->pdata[i];

        cycles[i] =
            plan_whole(&trial, part) ? trip_cycles(region->arena, loop, part->loop.body) : 0;
    }
    region_roll_back(region, start);
    return cycles;
}

/* Merges the groups into as few loops as their order allows: vector loops get even numbers, and
 * scalar loops odd ones. */
static Groups merge_groups(Arena *arena, const Stmt *loop, Groups groups, const double *cycles)
{
    int *level = NEW_ARRAY(arena, int, groups.count);
    int *of_statement = NEW_ARRAY(arena, int, loop->loop.body.count);
    int count = 0;

    for (int i = 0; i < groups.count; i++) {
        for (int earlier = 0; earlier < i; earlier++)
            if (groups.feeds[earlier * groups.count + i])
                level[i] = MAX(level[i], level[earlier]);
        level[i] += (level[i] % 2 == 0) != (cycles[i] > 0);
        count = MAX(count, level[i] + 1);
    }
    for (int i = 0; i < loop->loop.body.count; i++)
        of_statement[i] = level[groups.of_statement[i]];
    return (Groups){count, of_statement, NULL};
}

static bool distribute_and_plan(const Planner *planner, Stmt *loop, WholePlanner *plan_whole)
{
    Region *region = planner->region;
    Groups groups = strip_groups(region, loop);
    double saved = 0;
    bool planned = false;

    if (groups.count < 2 || groups.count > MOST_GROUPS)
        return false;

    const double *cycles = weigh_groups(planner, loop, groups, plan_whole);
    Groups merged = merge_groups(region->arena, loop, groups, cycles);

    for (int i = 0; i < groups.count; i++)
        saved += cycles[i];
    if (merged.count < 2 || saved < loop_cycles * (merged.count - 1))
        return false;

    const GPtrArray *loops = distribute_in_strips(region, loop, merged);

    for (guint i = 0; i < loops->len; i += 2)
        if (((const Stmt *)loops->pdata[i])->loop.body.count > 0)
            planned |= plan_whole(planner, loops->pdata[i]);
    return planned;
}

bool plan_in_parts(const Planner *planner, Stmt *loop, WholePlanner *plan_whole)
{
    Region *region = planner->region;

    if (planner->options->target->simd == SIMD_NONE ||
        !loop_check_unit_step(region, loop).allowed ||
        trip_cycles(region->arena, loop, loop->loop.body) < loop_cycles)
        return false;

    Checkpoint *start = region_checkpoint(region);

    if (distribute_and_plan(planner, rewritten_loop(region, loop, extract_operands), plan_whole))
        return true;
    region_roll_back(region, start);
    return false;
}
