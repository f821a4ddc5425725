/* Makes the innermost loops of a nest fit for a SIMD machine. A loop is fit when every true, anti
 * and output dependence that it carries runs forward. */
#include "backend/machines/placement/sweep.h"

#include "analysis/affine.h"
#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"
#include "transforms/nest/transforms.h"

enum { CURE_DEPTH = 3, CURE_ROUNDS = 6 };

typedef struct {
    Region *region;
    GPtrArray *fit, *levels; /* of Stmt; the second are among the first */
    GArray *serial;
} Curer;

static Verdict check_forward(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    const GPtrArray *edges = dependences_of(region, loop, DEPS_SCALARS)->edges;
    GHashTable *orders = statement_orders(arena, loop->loop.body);
    const Dependence *worst = NULL;

    for (guint i = 0; i < edges->len; i++) {
        const Dependence *dep = edges->pdata[i];
        int from = GPOINTER_TO_INT(g_hash_table_lookup(orders, dep->source->stmt));
        int to = GPOINTER_TO_INT(g_hash_table_lookup(orders, dep->sink->stmt));

        if (dep_carried_by(dep, loop) && (from > to || (from == to && dep->kind != DEP_ANTI)) &&
            (!worst || dep->kind < worst->kind))
            worst = dep;
    }
    if (worst)
        return decline(arena, worst->sink->stmt->span, "%s %s backward", dep_describe(arena, worst),
                       worst->exact ? "runs" : "may run");

    const GArray *accesses = accesses_of(arena, loop->loop.body);

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (access->write && !expr_mentions(access->expr, loop->loop.variable))
            return decline(arena, access->stmt->span, "every trip stores into %s",
                           fortran_expr(arena, access->expr));
    }
    return allow();
}

/* The cures that leave one loop, for as long as one applies. */
static Verdict straighten(Curer *curer, Stmt *loop)
{
    Region *region = curer->region;
    Verdict verdict = check_forward(region, loop);

    for (int round = 0; !verdict.allowed && round < CURE_ROUNDS; round++) {
        Rewrite *cure = expand_check(region, loop).allowed        ? expand_apply
                        : reorder_check(region, loop).allowed     ? reorder_apply
                        : temporaries_check(region, loop).allowed ? temporaries_apply
                                                                  : NULL;

        if (!cure)
            break;
        loop = rewritten_loop(region, loop, cure);
        verdict = check_forward(region, loop);
    }
    if (verdict.allowed)
        g_ptr_array_add(curer->fit, loop);
    return verdict;
}

/* ---- Scans ---- */

typedef struct {
    Arena *arena;
    const Expr *lane, *shift;
} Level;

static const Expr *element_for_vector(const Expr *expr, void *data)
{
    Level *level = data;
    const Expr *subscript = level->lane;

    if (expr->kind == EXPR_CALL) {
        level->shift = expr_unary(level->arena, OP_NEGATE, expr->operands[1]);
        subscript = integer_binary(level->arena, OP_ADD, subscript, expr->operands[1]);
        expr = expr->operands[0];
    }
    return expr->kind == EXPR_NAME && expr->symbol->rank == 1
               ? expr_element(level->arena, expr->symbol, &subscript)
               : NULL;
}

/* A scan's level is written with whole vectors. As a loop that runs downwards it means the same:
 *
 *     TERMS = TERMS + EOSHIFT(TERMS, -K)    =>    DO L = N, K + 1, -1
 *                                                   TERMS(L) = TERMS(L) + TERMS(L-K) */
static bool spell_out_level(Stmt *stmt, void *data)
{
    Curer *curer = data;
    Arena *arena = curer->region->arena;

    if (stmt->kind != STMT_WHILE || stmt->repeat.body.count < 2)
        return true;

    Block old = stmt->repeat.body;
    const Stmt *first = old.items[0];

    if (first->kind != STMT_ASSIGN || first->assign.target->kind != EXPR_NAME ||
        first->assign.target->symbol->rank != 1)
        return true;

    const Symbol *lane = unit_temporary(arena, curer->region->unit, "L", INTEGER_TYPE);
    Level level = {arena, expr_name(arena, lane), NULL};
    Block body = block_copy(arena, block_slice(old, 0, old.count - 1), element_for_vector, &level);
    const Expr *length = first->assign.target->symbol->dimensions[0].upper;
    Stmt *loop = stmt_do(arena, stmt,
                         (Loop){lane, expr_convert(arena, INTEGER_TYPE, length),
                                affine_simplify(arena, expr_plus(arena, level.shift, 1)),
                                expr_integer(arena, INTEGER_TYPE, -1), .body = body});

    stmt->repeat.body = block_of(arena, loop);
    block_add(arena, &stmt->repeat.body, old.items[old.count - 1]);
    g_ptr_array_add(curer->fit, loop);
    g_ptr_array_add(curer->levels, loop);
    return false;
}

/* ---- The order of the attempts ---- */

static void cure(Curer *curer, Stmt *loop, int depth);

/* Rewrites `loop` and cures the innermost loops that result. It keeps all that if it leaves none
 * serial or, unless `wholly`, some fit. */
static bool attempt(Curer *curer, Stmt *loop, Rewrite *rewrite, bool wholly, int depth)
{
    Region *region = curer->region;
    const Checkpoint *start = region_checkpoint(region);
    guint fit = curer->fit->len, levels = curer->levels->len, serial = curer->serial->len;
    const GPtrArray *loops = rewritten(region, loop, rewrite);

    block_walk(region->body, spell_out_level, curer);
    for (guint i = 0; i < loops->len; i++)
        if (loop_is_innermost(loops->pdata[i]))
            cure(curer, loops->pdata[i], depth);
    if (curer->fit->len > fit && (!wholly || curer->serial->len == serial))
        return true;
    region_roll_back(region, start);
    g_ptr_array_set_size(curer->fit, (int)fit);
    g_ptr_array_set_size(curer->levels, (int)levels);
    g_array_set_size(curer->serial, serial);
    return false;
}

static void interchange(Region *region, Stmt *outer)
{
    interchange_apply(region, outer);
}

static void expand_and_distribute(Region *region, Stmt *loop)
{
    if (expand_check(region, loop).allowed)
        loop = rewritten_loop(region, loop, expand_apply);
    if (distribute_check(region, loop).allowed)
        distribute_apply(region, loop);
}

static bool restructure(Curer *curer, Stmt *loop, int depth)
{
    const Region *region = curer->region;
    const GPtrArray *around = region_loops_around(region, loop);
    Stmt *outer = around->len > 0 ? around->pdata[around->len - 1] : NULL;
    bool first = depth == CURE_DEPTH;

    if (first && outer && interchange_check(region, outer).allowed &&
        attempt(curer, outer, interchange, true, 0))
        return true;
    if (cascade_check(region, loop).allowed)
        return attempt(curer, loop, cascade_apply, true, 0);
    if (cyclic_reduction_check(region, loop).allowed)
        return attempt(curer, loop, cyclic_reduction_apply, true, 0);
    if (wraparound_check(region, loop).allowed &&
        attempt(curer, loop, wraparound_apply, true, depth - 1))
        return true;
    if (split_check(region, loop).allowed && attempt(curer, loop, split_apply, true, depth - 1))
        return true;
    return first && attempt(curer, loop, expand_and_distribute, false, depth - 1);
}

static void cure(Curer *curer, Stmt *loop, int depth)
{
    Verdict verdict = loop_check_machine(curer->region, loop);

    if (verdict.allowed) {
        const Checkpoint *start = region_checkpoint(curer->region);

        if ((verdict = straighten(curer, loop)).allowed)
            return;
        region_roll_back(curer->region, start);
        if (depth > 0 && restructure(curer, loop, depth))
            return;
    }
    g_array_append_val(curer->serial, ((SerialLoop){loop, verdict}));
}

Sweeps sweeps_of(Region *region)
{
    Arena *arena = region->arena;
    Curer curer = {region, arena_list(arena), arena_list(arena),
                   arena_array(arena, sizeof(SerialLoop))};
    GPtrArray *sweeps = arena_list(arena);

    region_simplify(region);

    const GPtrArray *loops = block_loops(arena, region->body);

    for (guint i = 0; i < loops->len; i++)
        if (!block_has(((Stmt *)loops->pdata[i])->loop.body, STMT_DO))
            cure(&curer, loops->pdata[i], CURE_DEPTH);
    loops = block_loops(arena, region->body);
    for (guint i = 0; i < loops->len; i++)
        if (list_has(curer.fit, loops->pdata[i]))
            g_ptr_array_add(sweeps, sweep_new(region, loops->pdata[i],
                                              list_has(curer.levels, loops->pdata[i])));
    return (Sweeps){sweeps, curer.serial, curer.levels->len > 0};
}
