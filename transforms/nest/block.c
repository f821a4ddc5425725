/* Blocking a triangular nest (Carr and Kennedy): the loop whose variable bounds the others is cut
 * into strips, and those others are split at the strip's edge. What lies wholly beyond the edge is
 * a rectangle, which is distributed out.
 *
 *     DO K = 1, N                  DO KK = 1, N, 32
 *        the pivot                    DO K = KK, K_END
 *        DO I = K + 1, N     to          the pivot
 *           the update                   DO I = K + 1, K_END
 *                                           the update
 *                                     DO K = KK, K_END
 *                                        DO I = K_END + 1, N
 *                                           the update                  */
#include "transforms/nest/transforms.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/edge.h"
#include "transforms/nest/variables.h"
#include "transforms/nest/work.h"

enum { STRIP = 24, EXPANDED_STRIP = 96 }; /* of the loop that bounds the others; of the outermost */

Stmt *leading_loop(const GPtrArray *path)
{
    for (guint i = 0; i < path->len; i++)
        for (guint k = i + 1; k < path->len; k++)
            if (bounds_mention(path->pdata[k], ((const Stmt *)path->pdata[i])->loop.variable))
                return path->pdata[i];
    return NULL;
}

/* Returns what stands for `outer` within a strip of `leader`. */
static Stmt *strips_outermost(Region *region, Stmt *outer, Stmt *leader)
{
    if (ABS(loop_step(leader)) != 1 || !loop_check_plain(region, leader).allowed ||
        !counter_check_free(region, outer, leader).allowed)
        return NULL;
    if (leader == outer)
        return loop_child(strip_apply(region, leader, STRIP));

    const Stmt *uncut = leader;

    outer = isolate(region, outer, &leader);
    if (!outer || leader != uncut || loop_child(outer) != leader ||
        !interchange_check(region, outer).allowed)
        return NULL;
    strip_apply(region, leader, STRIP);
    return loop_child(interchange_apply(region, outer));
}

/* Where two loops were split, what lies beyond one edge and within the other becomes a nest of its
 * own too, if it can. Threads can then share it out for a whole strip at a time. */
static void isolate_border(Region *region, const Stmt *rectangle, Stmt *border)
{
    Checkpoint *checkpoint = region_checkpoint(region);
    GPtrArray *around = region_loops_around(region, border);

    if (!isolate(region, around->pdata[region_loops_around(region, rectangle)->len], &border))
        region_roll_back(region, checkpoint);
}

/* Gives the condition of each IF around `inner` to a scalar, so that it outlasts its operands. */
static void keep_guards(Region *region, const Stmt *leader, const Stmt *inner)
{
    Arena *arena = region->arena;
    GPtrArray *holders = region_ancestors(region, inner);

    for (guint i = holders->len; holders->pdata[--i] != leader;) {
        const Stmt *guard = holders->pdata[i];

        if (guard->kind != STMT_IF)
            continue;

        const Expr *condition = guard->branch.condition;
        const Symbol *flag = unit_temporary(arena, region->unit, "TAKEN", condition->type);
        Block kept = block_of(arena, stmt_set(arena, guard, flag, condition));

        block_add(arena, &kept,
                  stmt_if(arena, guard, expr_name(arena, flag), guard->branch.then,
                          guard->branch.otherwise));
        region_replace(region, guard, kept, NULL);
    }
}

/* Returns what stands for `outer` within the strips. */
static Stmt *cut_strips(Region *region, Stmt *outer, Stmt *leader, Blocking blocking)
{
    if (blocking != BLOCK_EXPANDED)
        return strips_outermost(region, outer, leader);
    if (leader == outer || loop_step(outer) == 0 || !loop_check_plain(region, outer).allowed)
        return NULL;
    keep_guards(region, leader, heaviest_loop(region, outer));
    outer =
        strips_outermost(region, loop_child(strip_apply(region, outer, EXPANDED_STRIP)), leader);
    return outer && scalars_expand_in_tile(region, outer, EXPANDED_STRIP).allowed ? outer : NULL;
}

Stmt *block_triangle(Region *region, Stmt *outer, Blocking blocking)
{
    Stmt *leader = leading_loop(heaviest_path(region, outer)), *border = NULL;
    const Symbol *variable = leader ? leader->loop.variable : NULL;
    const Stmt *strip = NULL;
    int splits = 0;

    outer = leader ? cut_strips(region, outer, leader, blocking) : NULL;
    if (!outer)
        return NULL;

    GPtrArray *path = heaviest_path(region, outer);
    Stmt *inner = path->pdata[path->len - 1];

    for (guint i = 0; i < path->len; i++) {
        Stmt *loop = path->pdata[i];

        if (loop->loop.variable == variable) {
            strip = loop;
        } else if (strip && bounds_mention(loop, variable) &&
                   !(blocking == BLOCK_RAGGED && loop == inner)) {
            Stmt *near = NULL;
            Stmt *far = split_at_edge(region, loop, strip, &near);

            if (!far)
                return NULL;
            if (loop == inner) {
                inner = far;
                border = splits > 0 ? near : NULL;
            }
            splits++;
        }
    }

    Stmt *rectangle = isolate(region, outer, &inner);

    if (rectangle && border)
        isolate_border(region, rectangle, border);
    return rectangle;
}
