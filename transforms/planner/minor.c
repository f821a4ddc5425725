/* Telling minor loops by the source around them. A wrong guess costs speed, and never an answer. */
#include "transforms/planner/minor.h"

#include "analysis/access.h"
#include "analysis/survey.h"
#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"
#include "transforms/nest/references.h"
#include "transforms/nest/shape.h"
#include "transforms/nest/work.h"

enum { MOST_UNROLLED_BY_HAND = 8 };

/* Of Stmt: the source's DO loops around the one that `loop` was made from, outermost first. */
static GPtrArray *source_loops_around(const Region *region, const Stmt *loop)
{
    GPtrArray *around =
        survey_ancestors(region->arena, region->facts, region->unit, stmt_source(loop));

    for (guint i = around->len; i-- > 0;)
        if (((const Stmt *)around->pdata[i])->kind != STMT_DO)
            g_ptr_array_remove_index(around, i);
    return around;
}

static bool is_small_remainder(const Expr *expr)
{
    int64_t divisor = 0;

    return expr->kind == EXPR_INTRINSIC && expr->intrinsic == INTRINSIC_MOD &&
           expr_integer_value(expr->operands[1], &divisor) && divisor <= MOST_UNROLLED_BY_HAND;
}

/* M = MOD(N, 4); DO I = 1, M takes the trips that a loop unrolled by hand leaves over. */
static bool cleans_up(const Region *region)
{
    const Loop *loop = &region->source->loop;
    const Symbol *last = loop->last->kind == EXPR_NAME ? loop->last->symbol : NULL;

    if (!expr_is_integer(loop->first, 1) || !last || last->dummy || last->storage || last->part)
        return false;

    const GArray *accesses = survey_accesses(region->facts, region->unit, last);
    bool assigned = false;

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (!access->write)
            continue;
        if (access->stmt->kind != STMT_ASSIGN || !is_small_remainder(access->stmt->assign.value))
            return false;
        assigned = true;
    }
    return assigned;
}

static bool stores_elements(Arena *arena, const Stmt *loop)
{
    const GPtrArray *elements = block_elements(arena, loop->loop.body);

    for (guint i = 0; i < elements->len; i++)
        if (((const Access *)elements->pdata[i])->write)
            return true;
    return false;
}

/* Where the source has a version for unit stride, its other version gathers each element alone.
 * Only a lone reduction gains enough from vectors then. */
static const Expr *test_that_spares(const Region *region)
{
    const Stmt *inner = work_of(region->arena, region->body).heaviest;
    const Expr *test = inner && inner->kind == STMT_DO ? unit_stride_test(region, inner) : NULL;

    return test && (stores_elements(region->arena, inner) ||
                    source_loops_around(region, inner)->len > 0)
               ? test
               : NULL;
}

Verdict region_matters(const Region *region)
{
    Span span = region->source->span;

    if (loop_is_innermost(region->source) && cleans_up(region))
        return decline(region->arena, span, "it takes only the few trips that MOD leaves over");

    const Expr *test = test_that_spares(region);

    if (test)
        return decline(region->arena, test->span,
                       "it runs only when %s fails, and then its elements lie too far apart for "
                       "vectors to gain",
                       fortran_expr(region->arena, test));
    return allow();
}

/* One side of a triangle or a band is about as long as the loop around it, or shorter. */
static bool is_side_of_square(Arena *arena, const Stmt *loop, const GPtrArray *around)
{
    for (guint i = 0; i < around->len; i++)
        if (bounds_mention(loop, ((const Stmt *)around->pdata[i])->loop.variable) &&
            expr_is_harmless(loop_trips(arena, &loop->loop)))
            return true;
    return false;
}

/* Whether it works on the one column that a trip of `outer` picks, beside a nest that does more. */
static bool is_column_beside_nest(Arena *arena, const Stmt *loop, const Stmt *outer)
{
    const GPtrArray *elements = block_elements(arena, loop->loop.body);
    const GPtrArray *beside = block_loops(arena, outer->loop.body);
    bool column = false, nest = false;

    for (guint i = 0; i < elements->len; i++) {
        const Access *access = elements->pdata[i];

        column |= access->write && access->variable->rank > 1 &&
                  expr_mentions(access->expr, outer->loop.variable);
    }
    for (guint i = 0; i < beside->len; i++)
        nest |= !loop_is_innermost(beside->pdata[i]);
    return column && nest;
}

bool loop_is_minor(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    const GPtrArray *around = source_loops_around(region, loop);

    return is_side_of_square(arena, loop, region_loops_around(region, loop)) ||
           is_side_of_square(arena, stmt_source(loop), around) ||
           (around->len > 0 &&
            is_column_beside_nest(arena, stmt_source(loop), around->pdata[around->len - 1]));
}
