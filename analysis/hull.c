/* How far into an argument a procedure reaches: the hull of its subscripts over their loops. */
#include "analysis/hull.h"

#include "analysis/affine.h"
#include "analysis/liveness.h"
#include "analysis/reach.h"
#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/walk.h"

/* Of ends that differ by more than a constant, a reach holds the MIN or MAX of this many. */
enum { MOST_ENDS = 4 };

typedef struct {
    Arena *arena;
    const Unit *unit;
    const GPtrArray *written;
    const Symbol *array;
    GPtrArray *loops;   /* around the statement being walked */
    GPtrArray *ends[2]; /* of Expr: candidates for the lowest offset, and for the highest */
    bool failed;
} Hull;

static bool find_foreign(const Expr *expr, void *data)
{
    Hull *hull = data;

    hull->failed |= expr->kind == EXPR_ELEMENT || expr->kind == EXPR_CALL ||
                    (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE &&
                     (!expr->symbol->dummy || list_has(hull->written, expr->symbol)));
    return true;
}

/* Its lowest or highest value over the loops around it, in terms of dummies that never change. */
static const Expr *extreme(Hull *hull, const Expr *expr, bool high)
{
    for (guint i = hull->loops->len; i-- > 0 && !hull->failed;) {
        const Loop *loop = &((const Stmt *)hull->loops->pdata[i])->loop;
        int64_t slope = 0, step = 0;

        if (!expr_mentions(expr, loop->variable))
            continue;
        hull->failed =
            !expr_integer_value(affine_slope(hull->arena, expr, loop->variable), &slope) ||
            !expr_integer_value(loop->step, &step);
        expr = expr_substitute(hull->arena, expr, loop->variable,
                               ((slope > 0) == (step > 0)) == high ? loop->last : loop->first);
    }
    expr_walk(expr, find_foreign, hull);
    return expr;
}

/* Offsets rise with every subscript, so the extremes of the subscripts give that of the offset. */
static const Expr *extreme_offset(Hull *hull, const Expr *reference, const Expr *beyond, bool high)
{
    Arena *arena = hull->arena;
    const Expr *offset = expr_integer(arena, INTEGER_TYPE, 0);

    for (int i = reference->count - 1; i >= 0; i--) {
        Dimension dimension = hull->array->dimensions[i];

        if (i < reference->count - 1)
            offset = expr_binary(
                arena, OP_MULTIPLY, offset,
                expr_plus(arena, expr_binary(arena, OP_SUBTRACT, dimension.upper, dimension.lower),
                          1));
        offset =
            expr_binary(arena, OP_ADD, offset,
                        expr_binary(arena, OP_SUBTRACT, extreme(hull, reference->operands[i], high),
                                    dimension.lower));
    }
    if (beyond)
        offset = expr_binary(arena, OP_ADD, offset, extreme(hull, beyond, high));
    expr_walk(offset, find_foreign, hull);
    return affine_simplify(arena, offset);
}

static void add_end(Hull *hull, const Expr *offset, bool high)
{
    GPtrArray *ends = hull->ends[high];
    int64_t difference = 0;

    for (guint i = 0; i < ends->len; i++) {
        if (affine_difference(hull->arena, offset, ends->pdata[i], &difference)) {
            if ((difference > 0) == high)
                ends->pdata[i] = (void *)offset;
            return;
        }
    }
    g_ptr_array_add(ends, (void *)offset);
    hull->failed |= ends->len > MOST_ENDS;
}

static void widen(const Access *access, void *data)
{
    Hull *hull = data;
    const Expr *beyond[2] = {NULL, NULL};

    if (access->variable != hull->array || hull->failed)
        return;
    hull->failed = !access->expr ||
                   !(access->certain ? access->expr->kind == EXPR_ELEMENT
                                     : access_reach(hull->arena, access, &beyond[0], &beyond[1]));
    for (int high = 0; high < 2 && !hull->failed; high++)
        add_end(hull, extreme_offset(hull, access->expr, beyond[high], high), high);
}

static void widen_over(Hull *hull, Block block)
{
    for (int i = 0; i < block.count && !hull->failed; i++) {
        Stmt *stmt = block.items[i];

        stmt_walk_accesses(stmt, widen, hull);
        if (stmt->kind == STMT_DO)
            g_ptr_array_add(hull->loops, stmt);
        for (int j = 0; stmt_block(stmt, j); j++)
            widen_over(hull, *stmt_block(stmt, j));
        g_ptr_array_remove(hull->loops, stmt);
    }
}

static const Expr *outermost(const Hull *hull, bool high)
{
    const Expr *end = hull->ends[high]->pdata[0];

    for (guint i = 1; i < hull->ends[high]->len; i++)
        end = (high ? expr_max : expr_min)(hull->arena, end, hull->ends[high]->pdata[i]);
    return end;
}

static bool may_jump(Block block)
{
    return block_has(block, STMT_RETURN) || block_has(block, STMT_EXIT) ||
           block_has(block, STMT_CYCLE);
}

/* Whether the statement stores into each element from `first` to `last` as its loop runs. */
static bool sweeps(Hull *hull, const Stmt *stmt, const ArgumentEffect *argument)
{
    const Loop *loop = &((const Stmt *)hull->loops->pdata[0])->loop;
    const Expr *target = stmt->kind == STMT_ASSIGN ? stmt->assign.target : NULL;

    return target && target->kind == EXPR_ELEMENT && target->symbol == hull->array &&
           target->count == 1 &&
           (expr_is_integer(loop->step, 1) || expr_is_integer(loop->step, -1)) &&
           expr_is_integer(affine_slope(hull->arena, target->operands[0], loop->variable), 1) &&
           expr_equal(extreme_offset(hull, target, NULL, false), argument->first) &&
           expr_equal(extreme_offset(hull, target, NULL, true), argument->last);
}

static bool is_filled(Hull *hull, const ArgumentEffect *argument)
{
    Block body = hull->unit->body;
    bool filled = false;

    if (block_has_label(body))
        return false;
    for (int i = 0; i < body.count && !filled && !may_jump(block_slice(body, i, i + 1)); i++) {
        if (body.items[i]->kind != STMT_DO)
            continue;

        Block trip = body.items[i]->loop.body;

        g_ptr_array_add(hull->loops, body.items[i]);
        for (int j = 0; j < trip.count; j++)
            filled = filled || sweeps(hull, trip.items[j], argument);
        g_ptr_array_set_size(hull->loops, 0);
    }
    return filled;
}

void find_hull(Facts *facts, const Unit *unit, ArgumentEffect *argument)
{
    Arena *arena = facts->arena;

    if (argument->dummy->rank == 0) {
        argument->first = argument->last = expr_integer(arena, INTEGER_TYPE, 0);
        argument->filled = argument->written && always_written(unit->body, argument->dummy);
        return;
    }

    Hull hull = {arena,
                 unit,
                 facts_written(facts, unit),
                 argument->dummy,
                 arena_list(arena),
                 {arena_list(arena), arena_list(arena)},
                 false};

    widen_over(&hull, unit->body);
    if (hull.failed)
        return;
    argument->first = outermost(&hull, false);
    argument->last = outermost(&hull, true);
    argument->filled = is_filled(&hull, argument);
}
