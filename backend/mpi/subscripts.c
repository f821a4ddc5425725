/* With IP = MOD(I, N) + 1, B(IP) may be any element, for all that a window can tell. Substituting
 * IP, and splitting the loop where the MOD wraps, leaves a halo and one element from afar. */
#include "backend/mpi/subscripts.h"

#include "backend/mpi/layout.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

enum { MOST_SPLITS = 8 };

static bool wraps(const Expr *expr, const GPtrArray *counters)
{
    if (expr->kind == EXPR_INTRINSIC && expr_divides(expr))
        return !expr_is_invariant(expr, counters);
    for (int i = 0; i < expr->count; i++)
        if (wraps(expr->operands[i], counters))
            return true;
    return false;
}

bool has_vague_subscripts(Spmd *spmd, Block block)
{
    const GArray *accesses = accesses_of(spmd->arena, block);
    const GPtrArray *counters = block_counters(spmd->arena, block);
    GPtrArray *assigned = variables_written(spmd->arena, block);

    for (guint i = assigned->len; i-- > 0;)
        if (((const Symbol *)assigned->pdata[i])->rank > 0 ||
            list_has(counters, assigned->pdata[i]))
            g_ptr_array_remove_index(assigned, i);
    for (guint i = 0; i < accesses->len; i++) {
        const Expr *expr = g_array_index(accesses, Access, i).expr;

        for (int d = 0;
             expr && expr->kind == EXPR_ELEMENT && expr_is_mapped(expr) && d < expr->count; d++)
            if (is_spread(spmd, expr->symbol, d) &&
                (wraps(expr->operands[d], counters) ||
                 !expr_is_invariant(expr->operands[d], assigned)))
                return true;
    }
    return false;
}

static bool split_one(Spmd *spmd, const Stmt *enclosure)
{
    const GPtrArray *loops = block_loops(spmd->arena, enclosure->branch.then);

    for (guint i = 0; i < loops->len; i++) {
        if (has_vague_subscripts(spmd, block_of(spmd->arena, loops->pdata[i])) &&
            split_conditions_check(spmd->region, loops->pdata[i]).allowed) {
            split_apply(spmd->region, loops->pdata[i]);
            return true;
        }
    }
    return false;
}

bool clarify_subscripts(Spmd *spmd, const Stmt *enclosure)
{
    Stmt *loop = enclosure->branch.then.items[0];
    bool substitutes = substitute_check(spmd->region, loop).allowed;

    if (substitutes)
        substitute_apply(spmd->region, loop);

    const Checkpoint *unsplit = region_checkpoint(spmd->region);

    for (int splits = 0; splits < MOST_SPLITS && split_one(spmd, enclosure);)
        splits++;
    if (!has_vague_subscripts(spmd, enclosure->branch.then))
        return true;
    region_roll_back(spmd->region, unsplit);
    return substitutes;
}
