/* Two sweeps are fused trip for trip, whatever their loops count from:
 *
 *     DO I1 = 2, N: A(I1) = ...            DO I1 = 2, N
 *     DO I1 = 1, N - 1: B(I1) = A(I1+1)      A(I1) = ...;  B(I1-1) = A(I1) */
#include "transforms/planner/fusion.h"

#include "analysis/affine.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/nest/shape.h"
#include "transforms/nest/share.h"
#include "transforms/nest/transforms.h"
#include "transforms/planner/runs.h"

/* ---- Ranges ---- */

static bool find_extent(const Expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_NAME && (symbol_is_bound(expr->symbol) || expr->symbol->made);
    return true;
}

static const Expr *shifted(Arena *arena, const Expr *expr, const Loop *from, const Loop *to)
{
    const Expr *shift = expr_binary(arena, OP_SUBTRACT, from->first, to->first);

    return expr_substitute(arena, expr, from->variable,
                           expr_binary(arena, OP_ADD, expr_name(arena, from->variable), shift));
}

typedef struct {
    Arena *arena;
    const Loop *from, *to;
} Shift;

static const Expr *shift(const Expr *expr, void *data)
{
    const Shift *own = data;

    if (expr->type.base != TYPE_INTEGER || expr_has(expr, EXPR_ELEMENT) ||
        expr_has(expr, EXPR_REAL) || !expr_mentions(expr, own->from->variable))
        return NULL;
    return affine_simplify(own->arena, shifted(own->arena, expr, own->from, own->to));
}

/* Gives `second` the range of `first`. Array statements that share an element conform, as a rule,
 * though their extents are those of different arrays: that is left to a test. */
static Stmt *aligned(Region *region, const Stmt *first, Stmt *second)
{
    Arena *arena = region->arena;
    const Loop *to = &first->loop, *from = &second->loop;
    const Expr *own = loop_trips(arena, from), *wanted = loop_trips(arena, to);
    const Expr *equal = integer_binary(arena, OP_EQ, own, wanted);
    const Expr *moved = integer_binary(arena, OP_SUBTRACT, from->first, to->first);
    bool by_extents = false;

    if (!type_equal(to->variable->type, from->variable->type) || !region_can_test(region, equal) ||
        !region_can_test(region, moved))
        return NULL;

    Block body = expr_is_integer(moved, 0) ? from->body : block_copy(arena, from->body, shift, &(Shift){arena, from, to});
    Stmt *result = loop_with_range(arena, second, to->first, to->last, body);

    expr_walk(equal, find_extent, &by_extents);
    if (equal->kind == EXPR_LOGICAL ? !equal->logical
                                    : !by_extents || !to->variable->made || !from->variable->made ||
                                          !share_a_stream(arena, first, second))
        return NULL;
    region_assume(region, equal);
    region_replace(region, second, block_of(arena, result), NULL);
    return result;
}

/* ---- Fusing ---- */

/* The loop that stands for both; or NULL. */
static Stmt *fuse_pair(const Planner *planner, Stmt *first, Stmt *second)
{
    Region *region = planner->region;
    const Checkpoint *checkpoint = region_checkpoint(region);
    Stmt *both = NULL;

    if (counter_check_free(region, second, second).allowed && aligned(region, first, second) &&
        fuse_check(region, first).allowed)
        both = fuse_apply(region, first);
    if (!both || !share_check(region, both, both).allowed) {
        region_roll_back(region, checkpoint);
        return NULL;
    }
    g_hash_table_insert(planner->remarks, (void *)stmt_source(second), planner_remark(planner, first));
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
        Stmt *both = host && run_welcomes(arena, block_of(arena, host), stmt) ? fuse_pair(planner, host, stmt) : NULL;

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
