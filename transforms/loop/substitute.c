/* Forward substitution of INTEGER scalars, so that subscripts show how they move.
 *
 *     DO I = 1, N                 DO I = 1, N
 *       J = I + 1           =>      A(I) = A(I+1) + B(I)
 *       A(I) = A(J) + B(I) */
#include "analysis/access.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/known.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

/* What is known on entry to the region holds at a loop within it unless the region changes it. */
static GArray *known_at(const Region *region, const Stmt *loop)
{
    GArray *known = known_on_entry(region);

    if (known->len == 0 || loop == region->body.items[0])
        return known;

    const GPtrArray *written = variables_written(region->arena, region->body);

    for (guint i = known->len; i-- > 0;) {
        Known entry = g_array_index(known, Known, i);

        if (list_has(written, entry.scalar) || !expr_is_invariant(entry.value, written))
            g_array_remove_index(known, i);
    }
    return known;
}

static Block substituted(const Region *region, const Stmt *loop, GPtrArray *used)
{
    return known_follow(region->arena, block_of(region->arena, (Stmt *)loop),
                        known_at(region, loop), used);
}

Verdict substitute_check(const Region *region, const Stmt *loop)
{
    GPtrArray *used = arena_list(region->arena);

    substituted(region, loop, used);
    return used->len > 0 ? allow()
                         : decline(region->arena, loop->span,
                                   "the loop reads no INTEGER scalar whose value is known");
}

static bool list_scalar_assignment(Stmt *stmt, void *data)
{
    if (stmt->kind == STMT_ASSIGN && stmt->assign.target->kind == EXPR_NAME && !stmt->label &&
        stmt->assign.target->type.base == TYPE_INTEGER &&
        is_lone_scalar(stmt->assign.target->symbol) && expr_is_pure(stmt->assign.value))
        g_ptr_array_add(data, stmt);
    return true;
}

void substitute_apply(Region *region, Stmt *loop)
{
    GPtrArray *assignments = arena_list(region->arena);
    Block result = substituted(region, loop, arena_list(region->arena));

    region_replace(region, loop, result, "substitute");
    block_walk(result, list_scalar_assignment, assignments);
    for (guint i = assignments->len; i-- > 0;) {
        const Stmt *stmt = assignments->pdata[i];

        if (!live_after(region, stmt, stmt->assign.target->symbol))
            region_replace(region, stmt, NO_STATEMENTS, NULL);
    }
}

void substitute_within(Region *region, Stmt *loop, Block replacement, const char *transform)
{
    region_replace(region, loop, replacement, transform);

    const GPtrArray *loops = block_loops(region->arena, replacement);
    guint applied = region->applied->len;

    substitute_apply(region, loops->pdata[loops->len - 1]);
    g_ptr_array_set_size(region->applied, (int)applied);
}
