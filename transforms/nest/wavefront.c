/* Time tiling by skewing (Wolf and Lam), with a pipeline of threads.
 *
 * Trip J of a sweep at step T has the position J + lag + skew*T, where the lags and the skew are
 * the least for which no dependence leads to an earlier position. A tile is a range of positions
 * and of steps. It needs only tiles at no later position and no later step, so stage S of the
 * pipeline can run its steps on tile WAVE - S while the others run theirs.
 *
 *     DO each round of STAGES*STEPS steps
 *        DO each wave
 *           DO each stage, on threads
 *              DO each of its steps
 *                 each sweep, over the tile's positions */
#include "transforms/nest/wavefront.h"

#include "analysis/affine.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/guard/range.h"
#include "transforms/loops.h"
#include "transforms/nest/share.h"
#include "transforms/outline.h"

enum { MOST_SWEEPS = 12, MOST_SKEW = 16, MOST_STEPS = 16, TILES_TO_A_STAGE = 6, LEAST_WIDTH = 4 };

/* A reference to an array that the time loop writes, `offset` from its sweep's place. */
typedef struct {
    const Access *access;
    int sweep;
    int64_t offset;
} Touch;

typedef struct {
    Arena *arena;
    GPtrArray *changes;
    GArray *touches;
    GHashTable *axes; /* each written array to the dimension along which it is swept, plus one */
} Grid;

static int axis_of(const Grid *grid, const Symbol *array)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(grid->axes, array)) - 1;
}

static bool is_written_array(const Grid *grid, const Access *access)
{
    return access->variable->rank > 0 && list_has(grid->changes, access->variable);
}

/* The deepest loops are the sweeps proper: they say which way each array is swept. */
static void find_axes(Grid *grid, const Stmt *stmt)
{
    GArray *accesses = accesses_of(grid->arena, stmt->loop.body);

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        for (int d = 0;
             is_written_array(grid, access) && access->certain && d < access->expr->count; d++)
            if (axis_of(grid, access->variable) < 0 &&
                expr_mentions(access->expr->operands[d], stmt->loop.variable))
                g_hash_table_insert(grid->axes, (void *)access->variable, GINT_TO_POINTER(d + 1));
    }
}

static Verdict place_sweep(Grid *grid, Sweep *sweep, int index)
{
    Arena *arena = grid->arena;
    GArray *accesses = accesses_of(arena, block_of(arena, sweep->stmt));
    const Expr *origin = NULL;

    for (guint i = 0; i < accesses->len; i++) {
        Touch touch = {&g_array_index(accesses, Access, i), index, 0};
        const Expr *element = touch.access->expr;
        int axis = axis_of(grid, touch.access->variable);

        if (!is_written_array(grid, touch.access))
            continue;
        if (!touch.access->certain || axis < 0)
            return decline(arena, touch.access->stmt->span, "%s is not swept",
                           touch.access->variable->name);

        const Expr *subscript = element->operands[axis];

        if (!origin && expr_is_invariant(subscript, grid->changes) && expr_is_harmless(subscript))
            origin = sweep->place = subscript;
        if (!origin && sweep->stmt->kind == STMT_DO && loop_step(sweep->stmt) == 1)
            origin = expr_name(arena, sweep->stmt->loop.variable);
        if (!origin || !affine_difference(arena, subscript, origin, &touch.offset))
            return decline(arena, element->span, "%s is not at a constant distance from its sweep",
                           fortran_expr(arena, element));
        g_array_append_val(grid->touches, touch);
    }
    return origin ? allow()
                  : decline(arena, sweep->stmt->span, "a statement is no part of a sweep");
}

/* A trip at J touches J + offset, so a later trip that touches the same place is at
 * J + offset - its own offset, and must lag by enough to make up for that. */
static void find_lags(const Grid *grid, Wavefront *wavefront)
{
    Sweep *sweeps = (Sweep *)(void *)wavefront->sweeps->data;

    for (int next_step = 0; next_step < 2; next_step++)
        for (guint k = 0; k < grid->touches->len; k++)
            for (guint i = 0; i < grid->touches->len; i++) {
                const Touch *first = &g_array_index(grid->touches, Touch, i);
                const Touch *later = &g_array_index(grid->touches, Touch, k);
                int64_t needed = sweeps[first->sweep].lag + later->offset - first->offset;
                int64_t *lag = &sweeps[later->sweep].lag;

                if (first->access->variable != later->access->variable ||
                    !(first->access->write || later->access->write))
                    continue;
                if (next_step)
                    wavefront->skew = MAX(wavefront->skew, needed - *lag);
                else if (first->sweep < later->sweep)
                    *lag = MAX(*lag, needed);
            }
}

/* Cutting a single loop must not move the blocks of a scan in it. */
static Verdict check_sweep(const Region *region, const Stmt *time, const Sweep *sweep)
{
    Arena *arena = region->arena;
    const Stmt *stmt = sweep->stmt;
    Block own = block_of(arena, sweep->stmt);
    GPtrArray *written = variables_written(arena, own);

    for (guint i = 0; i < written->len; i++) {
        const Symbol *scalar = written->pdata[i];
        Verdict verdict = scalar->rank > 0 ? allow() : scalar_check_private(region, time, scalar);

        if (verdict.allowed && scalar->rank == 0 && stmt->kind == STMT_DO &&
            scalar != stmt->loop.variable)
            verdict = scalar_check_private(region, stmt, scalar);
        else if (verdict.allowed && scalar->rank == 0 && live_after(region, stmt, scalar))
            verdict = decline(arena, stmt->span, "%s passes from sweep to sweep", scalar->name);
        if (!verdict.allowed)
            return verdict;
    }
    if (sweep->place)
        return allow();
    if (!expr_is_invariant(loop_trips(arena, &stmt->loop), loop_changes(arena, time)) ||
        !expr_is_invariant(stmt->loop.first, loop_changes(arena, time)) ||
        !expr_is_harmless(stmt->loop.first) || !expr_is_harmless(stmt->loop.last))
        return decline(arena, stmt->span, "the sweep's bounds change from step to step");

    Verdict verdict = loop_check_plain(region, stmt);

    return verdict.allowed && loop_is_innermost(stmt) ? share_check(region, stmt, stmt) : verdict;
}

Verdict wavefront_check(const Region *region, const Stmt *time, Wavefront *wavefront)
{
    Arena *arena = region->arena;
    Block body = time->loop.body;
    Grid grid = {arena, loop_changes(arena, time), arena_array(arena, sizeof(Touch)),
                 arena_map(arena)};
    Verdict verdict = loop_check_plain(region, time);
    int depth = block_depth(body), swept = 0;

    *wavefront = (Wavefront){time, arena_array(arena, sizeof(Sweep)), 0};
    for (int i = 0; i < body.count; i++) {
        if (body.items[i]->kind != STMT_CONTINUE)
            g_array_append_vals(wavefront->sweeps, &(Sweep){.stmt = body.items[i]}, 1);
        if (body.items[i]->kind == STMT_DO && block_depth(block_slice(body, i, i + 1)) == depth)
            find_axes(&grid, body.items[i]);
    }
    if (loop_step(time) != 1 || wavefront->sweeps->len > MOST_SWEEPS)
        return decline(arena, time->span, "it is not a few sweeps repeated step by step");
    for (guint i = 0; verdict.allowed && i < wavefront->sweeps->len; i++) {
        verdict = place_sweep(&grid, &g_array_index(wavefront->sweeps, Sweep, i), (int)i);
        swept += !g_array_index(wavefront->sweeps, Sweep, i).place;
    }
    for (guint i = 0; verdict.allowed && i < wavefront->sweeps->len; i++)
        verdict = check_sweep(region, time, &g_array_index(wavefront->sweeps, Sweep, i));
    if (!verdict.allowed)
        return verdict;
    find_lags(&grid, wavefront);
    if (swept == 0 || wavefront->skew == 0 || wavefront->skew > MOST_SKEW)
        return decline(arena, time->span, "its steps do not pass values between near neighbours");
    return counter_check_free(region, time, time);
}

struct Tiling {
    Region *region;
    Arena *arena;
    Wavefront wavefront;
    Type type;              /* of positions */
    const Expr *low, *high; /* the positions at the first step */
    const Expr *fitting;    /* how many of them fill half the second cache */
    const Expr *nearest;    /* and the first */
    const Expr *stages, *steps, *width, *round, *wave, *stage, *front;
    Stmt *unknowns[5], *tile;
};

static const Expr *new_integer(const Tiling *tiling, const char *name)
{
    return expr_name(tiling->arena,
                     unit_temporary(tiling->arena, tiling->region->unit, name, tiling->type));
}

static const Expr *number(const Tiling *tiling, int64_t value)
{
    return expr_integer(tiling->arena, INTEGER_TYPE, value);
}

static const Expr *combined(const Tiling *tiling, const Expr *left, Operator op, const Expr *right)
{
    return expr_binary(tiling->arena, op, left, right);
}

static void assign(const Tiling *tiling, Block *block, const Expr *target, const Expr *value)
{
    block_add(tiling->arena, block, stmt_assign(tiling->arena, NULL, target, value));
}

static const Expr *span(const Tiling *tiling)
{
    return expr_plus(tiling->arena,
                     integer_binary(tiling->arena, OP_SUBTRACT, tiling->high, tiling->low), 1);
}

/* How many positions hold `room` of the grid's points; at most, all of them. */
static const Expr *positions_within(const Tiling *tiling, int64_t room, const Expr *points)
{
    Arena *arena = tiling->arena;
    const Expr *most = expr_real(arena, points->type, (double)room);
    const Expr *part = combined(tiling, most, OP_DIVIDE, expr_max(arena, points, most));

    return expr_convert(arena, tiling->type, combined(tiling, part, OP_MULTIPLY, span(tiling)));
}

static Tiling *tiling_new(Region *region, const Wavefront *wavefront)
{
    Arena *arena = region->arena;
    Tiling *tiling = NEW(arena, Tiling);

    *tiling =
        (Tiling){.region = region, .arena = arena, .wavefront = *wavefront, .type = INTEGER_TYPE};
    for (guint i = 0; i < tiling->wavefront.sweeps->len; i++) {
        const Sweep *sweep = &g_array_index(tiling->wavefront.sweeps, Sweep, i);
        const Expr *low =
            expr_plus(arena, sweep->place ? sweep->place : sweep->stmt->loop.first, sweep->lag);
        const Expr *high =
            expr_plus(arena, sweep->place ? sweep->place : sweep->stmt->loop.last, sweep->lag);

        tiling->low = i == 0 ? low : range_outermost(arena, tiling->low, low, END_LOW);
        tiling->type = type_common(tiling->type, type_common(low->type, high->type));
        tiling->high = i == 0 ? high : range_outermost(arena, tiling->high, high, END_HIGH);
    }
    tiling->wave = new_integer(tiling, "WAVE");
    tiling->front = new_integer(tiling, "FRONT");
    return tiling;
}

static void measure(Tiling *tiling, const Target *target, const Expr *points)
{
    Arena *arena = tiling->arena;
    GPtrArray *elements = block_elements(arena, tiling->wavefront.time->loop.body);
    GPtrArray *arrays = arena_list(arena);
    int64_t bytes = 0;

    for (guint i = 0; i < elements->len; i++) {
        const Symbol *array = ((const Access *)elements->pdata[i])->variable;

        bytes += list_has(arrays, array) ? 0 : type_size(array->type);
        list_include(arrays, array);
    }

    tiling->fitting = positions_within(tiling, target->level2_bytes / 2 / MAX(bytes, 1), points);
    tiling->nearest = positions_within(tiling, target->level1_bytes / 2 / MAX(bytes, 1), points);
}

static Stmt *within_tile(const Tiling *tiling, const Sweep *sweep)
{
    Arena *arena = tiling->arena;
    const Expr *low = expr_plus(arena, tiling->front, -sweep->lag);
    const Expr *high =
        expr_plus(arena, combined(tiling, tiling->front, OP_ADD, tiling->width), -sweep->lag - 1);
    const Loop *loop = &sweep->stmt->loop;

    if (!sweep->place)
        return loop_with_range(arena, sweep->stmt, expr_max(arena, loop->first, low),
                               expr_min(arena, loop->last, high), loop->body);
    return stmt_if(arena, NULL,
                   combined(tiling, combined(tiling, low, OP_LE, sweep->place), OP_AND,
                            combined(tiling, sweep->place, OP_LE, high)),
                   block_of(arena, sweep->stmt), NO_STATEMENTS);
}

static Stmt *one_tile(const Tiling *tiling)
{
    Arena *arena = tiling->arena;
    const Stmt *time = tiling->wavefront.time;
    const Expr *first = combined(tiling, tiling->round, OP_ADD,
                                 combined(tiling, tiling->stage, OP_MULTIPLY, tiling->steps));
    const Expr *last = expr_plus(arena, integer_binary(arena, OP_ADD, first, tiling->steps), -1);
    const Expr *ahead = combined(tiling, combined(tiling, tiling->wave, OP_SUBTRACT, tiling->stage),
                                 OP_MULTIPLY, tiling->width);
    const Expr *behind = combined(
        tiling, number(tiling, tiling->wavefront.skew), OP_MULTIPLY,
        combined(tiling, expr_name(arena, time->loop.variable), OP_SUBTRACT, tiling->round));
    Block body = NO_STATEMENTS;

    assign(tiling, &body, tiling->front,
           combined(tiling, combined(tiling, tiling->low, OP_ADD, ahead), OP_SUBTRACT, behind));
    for (guint i = 0; i < tiling->wavefront.sweeps->len; i++)
        block_add(arena, &body,
                  within_tile(tiling, &g_array_index(tiling->wavefront.sweeps, Sweep, i)));
    return loop_with_range(arena, time, first,
                           range_outermost(arena, last, time->loop.last, END_LOW), body);
}

/* `steps` is the number that all the stages make. */
static Stmt *over_waves(const Tiling *tiling, const Expr *steps, Block body)
{
    Arena *arena = tiling->arena;
    const Expr *slant = combined(tiling, number(tiling, tiling->wavefront.skew), OP_MULTIPLY,
                                 expr_plus(arena, steps, -1));
    const Expr *reach = combined(tiling, expr_plus(arena, span(tiling), -1), OP_ADD, slant);
    const Expr *last = combined(tiling, combined(tiling, reach, OP_DIVIDE, tiling->width), OP_ADD,
                                expr_plus(arena, tiling->stages, -1));

    return loop_counting(arena, NULL, tiling->wave->symbol, number(tiling, 0), last, 1, body);
}

void wavefront_apply(Region *region, const Wavefront *wavefront, int width)
{
    Arena *arena = region->arena;
    Tiling *tiling = tiling_new(region, wavefront);

    tiling->stages = number(tiling, 1);
    tiling->stage = number(tiling, 0);
    tiling->width = number(tiling, width);
    tiling->round = wavefront->time->loop.first;
    tiling->steps = loop_trips(arena, &wavefront->time->loop);

    Stmt *waves = over_waves(tiling, tiling->steps, block_of(arena, one_tile(tiling)));

    region_replace(region, wavefront->time, block_of(arena, waves), "wavefront");
}

Tiling *wavefront_begin(Region *region, const Wavefront *wavefront, const Target *target,
                        const Expr *points)
{
    Arena *arena = region->arena;
    Tiling *tiling = tiling_new(region, wavefront);
    Block block = NO_STATEMENTS;

    measure(tiling, target, points);
    tiling->stages = new_integer(tiling, "STAGES");
    tiling->steps = new_integer(tiling, "STEPS");
    tiling->width = new_integer(tiling, "WIDTH");
    tiling->round = expr_name(arena, loop_temporary(region, wavefront->time, "_ROUND"));
    tiling->stage = new_integer(tiling, "STAGE");
    tiling->tile = one_tile(tiling);

    /* While the tile is planned, its place is one that nothing can foresee. */
    const Expr *unknowns[] = {tiling->steps, tiling->width, tiling->round, tiling->wave,
                              tiling->stage};

    for (size_t i = 0; i < G_N_ELEMENTS(unknowns); i++)
        block_add(arena, &block, tiling->unknowns[i] = stmt_unknown(arena, unknowns[i]));
    block_add(arena, &block, tiling->tile);
    region_replace(region, wavefront->time, block, "wavefront");
    for (guint i = 0; i < wavefront->sweeps->len; i++)
        region_record(region, g_array_index(wavefront->sweeps, Sweep, i).stmt, "tile");
    return tiling;
}

const Stmt *wavefront_step(const Tiling *tiling)
{
    return tiling->tile;
}

/* Rounds are made equal, so that the last keeps every stage busy. */
static Block choose_sizes(const Tiling *tiling, const Expr *pipelined, bool spread)
{
    Arena *arena = tiling->arena;
    const Expr *trips =
        expr_max(arena, loop_trips(arena, &tiling->wavefront.time->loop), number(tiling, 1));
    const Expr *rounds = expr_ceiling(
        arena, trips, combined(tiling, number(tiling, MOST_STEPS), OP_MULTIPLY, tiling->stages));
    const Expr *tiles =
        combined(tiling, number(tiling, TILES_TO_A_STAGE), OP_MULTIPLY, tiling->stages);
    const Expr *slant = number(tiling, tiling->wavefront.skew * MOST_STEPS);
    const Expr *whole =
        combined(tiling, expr_max(arena, span(tiling), number(tiling, 1)), OP_ADD, slant);
    Block block = NO_STATEMENTS, piped = NO_STATEMENTS, wider = NO_STATEMENTS,
          uncut = NO_STATEMENTS;

    assign(tiling, &block, tiling->stages, number(tiling, 1));
    assign(tiling, &block, tiling->width, tiling->nearest);
    assign(tiling, &wider, tiling->width, tiling->fitting);
    block_append(
        arena, &block,
        block_if(arena, NULL,
                 combined(tiling, tiling->width, OP_LT, number(tiling, 2 * (int64_t)LEAST_WIDTH)),
                 wider, NO_STATEMENTS));
    assign(tiling, &uncut, tiling->width, whole);
    block_append(arena, &block,
                 block_if(arena, NULL, combined(tiling, tiling->width, OP_GE, span(tiling)), uncut,
                          NO_STATEMENTS));
    if (pipelined) {
        assign(tiling, &piped, tiling->stages, expr_min(arena, expr_threads(arena), trips));
        assign(tiling, &piped, tiling->width,
               expr_min(arena, tiling->fitting, combined(tiling, span(tiling), OP_DIVIDE, tiles)));
        if (spread)
            piped = block_if(arena, NULL, combined(tiling, trips, OP_GE, expr_threads(arena)),
                             piped, block_copy(arena, uncut, NULL, NULL));
        block_append(
            arena, &block,
            block_if(arena, NULL,
                     combined(tiling, pipelined, OP_AND,
                              combined(tiling, expr_threads(arena), OP_GT, number(tiling, 1))),
                     piped, NO_STATEMENTS));
    }
    assign(tiling, &block, tiling->width,
           expr_max(arena, tiling->width, number(tiling, LEAST_WIDTH)));
    assign(tiling, &block, tiling->steps,
           expr_ceiling(arena, trips, combined(tiling, rounds, OP_MULTIPLY, tiling->stages)));
    return block;
}

void wavefront_finish(Tiling *tiling, const Expr *pipelined, bool spread)
{
    Arena *arena = tiling->arena;
    Region *region = tiling->region;
    const Stmt *time = tiling->wavefront.time;
    Helper *helper =
        outline(region, tiling->tile, block_of(arena, tiling->tile), NULL,
                outline_name(region, time, "tile"),
                arena_printf(
                    arena, "Some steps of the %s loop of line %d, on one slanted tile of the grid.",
                    time->loop.variable->name, span_line(time->span)));
    const Expr *last_stage = expr_plus(arena, tiling->stages, -1);
    const Expr *per_round = combined(tiling, tiling->stages, OP_MULTIPLY, tiling->steps);
    Block wave = NO_STATEMENTS, block = choose_sizes(tiling, pipelined, spread);

    assign(tiling, &wave, tiling->stage, number(tiling, 0));
    block_add(arena, &wave, outline_call(arena, time, helper));
    if (pipelined) {
        Stmt *stages = loop_on_threads(arena, time, tiling->stage->symbol, last_stage,
                                       block_of(arena, outline_call(arena, time, helper)), false);

        wave = block_if(arena, NULL, combined(tiling, tiling->stages, OP_GT, number(tiling, 1)),
                        block_of(arena, stages), wave);
    }

    Stmt *waves = over_waves(tiling, per_round, wave);

    block_add(arena, &block,
              stmt_do(arena, NULL,
                      (Loop){.variable = tiling->round->symbol,
                             .first = time->loop.first,
                             .last = time->loop.last,
                             .step = per_round,
                             .body = block_of(arena, waves)}));
    for (size_t i = 0; i < G_N_ELEMENTS(tiling->unknowns); i++)
        region_replace(region, tiling->unknowns[i], NO_STATEMENTS, NULL);
    region_replace(region, tiling->tile, block, NULL);
}
