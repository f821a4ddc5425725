/* Two sweeps are fused trip for trip, whatever their loops count from:
 *
 *     DO I1 = 2, N: A(I1) = ...            DO I1 = 2, N
 *     DO I1 = 1, N - 1: B(I1) = A(I1+1)      A(I1) = ...;  B(I1-1) = A(I1) */
#include "transforms/planner/fusion.h"

#include "analysis/affine.h"
#include "analysis/survey.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/nest/shape.h"
#include "transforms/nest/share.h"
#include "transforms/nest/transforms.h"
#include "transforms/nest/variables.h"
#include "transforms/planner/runs.h"

/* ---- Ranges ---- */

/* Where a statement has become several loops, as a shift does, each may sweep just a piece. */
static bool sweeps_all(const Region *region, const Stmt *loop)
{
    const Stmt *source = stmt_source(loop);
    const GPtrArray *kin =
        survey_loops_at(region->arena, region->facts, region->unit, source->span);
    int alike = 0;

    for (guint i = 0; i < kin->len; i++)
        alike += ((const Stmt *)kin->pdata[i])->loop.variable == source->loop.variable;
    return alike == 1;
}

static bool sweep_one_section(const Region *region, const Stmt *first, const Stmt *second)
{
    const GArray *own = accesses_of(region->arena, first->loop.body);
    const GArray *others = accesses_of(region->arena, second->loop.body);

    for (guint i = 0; i < own->len; i++)
        for (guint k = 0; k < others->len; k++) {
            const Access *a = &g_array_index(own, Access, i),
                         *b = &g_array_index(others, Access, k);

            if (same_section(region->arena, a, b) && expr_mentions(a->expr, first->loop.variable) &&
                expr_mentions(b->expr, second->loop.variable))
                return sweeps_all(region, first) && sweeps_all(region, second);
        }
    return false;
}

typedef struct {
    Arena *arena;
    const Symbol *variable;
    const Expr *value;
} Shift;

static const Expr *shift(const Expr *expr, void *data)
{
    const Shift *own = data;

    if (expr->type.base != TYPE_INTEGER || expr_has(expr, EXPR_ELEMENT) ||
        expr_has(expr, EXPR_CONVERT) || !expr_mentions(expr, own->variable))
        return NULL;
    return affine_simplify(own->arena,
                           expr_substitute(own->arena, expr, own->variable, own->value));
}

/* Gives `second` the range of `first`. Array statements over one section make as many trips, but
 * may count them by the bounds of different arrays: that is left to a test. */
static bool align(Region *region, const Stmt *first, const Stmt *second)
{
    Arena *arena = region->arena;
    const Loop *to = &first->loop, *from = &second->loop;

    if (!type_equal(to->variable->type, from->variable->type))
        return false;

    const Expr *equal =
        integer_binary(arena, OP_EQ, affine_simplify(arena, loop_trips(arena, from)),
                       affine_simplify(arena, loop_trips(arena, to)));
    const Expr *offset = integer_binary(arena, OP_SUBTRACT, from->first, to->first);
    Shift moved = {arena, from->variable,
                   expr_binary(arena, OP_ADD, expr_name(arena, from->variable), offset)};

    if (equal->kind == EXPR_LOGICAL
            ? !equal->logical
            : !region_can_test(region, equal) || !sweep_one_section(region, first, second))
        return false;
    if (!expr_is_invariant(from->first, loop_changes(arena, first)) ||
        !expr_is_invariant(from->last, loop_changes(arena, first)) ||
        !loop_check_plain(region, second).allowed)
        return false;

    Block body =
        expr_is_integer(offset, 0) ? from->body : block_copy(arena, from->body, shift, &moved);

    region_assume(region, equal);
    region_replace(region, second,
                   block_of(arena, loop_with_range(arena, second, to->first, to->last, body)),
                   NULL);
    return true;
}

/* ---- Fusing ---- */

/* The loop that stands for both; or NULL. */
static Stmt *fuse_pair(const Planner *planner, Stmt *first, Stmt *second)
{
    Region *region = planner->region;
    const Checkpoint *checkpoint = region_checkpoint(region);
    Stmt *both = NULL;

    if (counter_check_free(region, second, second).allowed && align(region, first, second) &&
        fuse_check(region, first).allowed)
        both = fuse_apply(region, first);
    if (!both || !share_check(region, both, both).allowed) {
        region_roll_back(region, checkpoint);
        return NULL;
    }
    g_hash_table_insert(planner->remarks, (void *)stmt_source(second),
                        planner_remark(planner, first));
    return both;
}

static int fuse_within(const Planner *planner, const Block *block)
{
    Arena *arena = planner->region->arena;
    Block before = *block;
    Stmt *host = NULL;
    int leading = 0;
    bool first_run = true;

    for (int i = 0; i < before.count; i++) {
        Stmt *stmt = before.items[i];
        Stmt *both = host && run_welcomes(arena, block_of(arena, host), stmt)
                         ? fuse_pair(planner, host, stmt)
                         : NULL;

        if (stmt->kind == STMT_CONTINUE)
            continue;
        first_run &= both || leading == 0;
        leading += first_run && stmt->kind == STMT_DO;
        host = both ? both : run_can_start(arena, stmt) ? stmt : NULL;
    }
    for (int i = 0; i < block->count; i++)
        for (int k = 0; stmt_block(block->items[i], k); k++)
            fuse_within(planner, stmt_block(block->items[i], k));
    return leading;
}

int planner_fuse(const Planner *planner)
{
    Region *region = planner->region;
    int leading = fuse_within(planner, &region->body);
    const GPtrArray *loops = block_loops(region->arena, region->body);

    for (guint i = 0; i < loops->len; i++)
        if (loop_is_innermost(loops->pdata[i]) && scalarize_check(region, loops->pdata[i]).allowed)
            scalarize_apply(region, loops->pdata[i]);
    return leading;
}
