/* Time tiling by skewing (Wolf and Lam). A tile is a range of steps and of the lines that slant
 * back (sweeps.h). It needs only tiles on no higher line and at no later step.
 *
 * So threads can take turns: stage S of a pipeline runs its steps on tile WAVE - S.
 *
 *     DO each round of THREADS*STEPS steps
 *        DO each wave
 *           DO each stage, on threads: its tile
 *
 * If the sweeps are parallel, each thread can instead keep to a part of the grid, which stays in
 * its cache (split tiling, after Krishnamoorthy and others). Lines of both slants cut out a
 * trapezoid that needs nothing from its neighbours, and the wedges between the trapezoids follow.
 *
 *     DO each round of STEPS steps                   ______    ______
 *        DO each part, on threads: its tiles        /      \  /      \    steps
 *        DO each wedge, on threads                 /________\/________\   grid   */
#include "transforms/nest/wavefront.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/guard/range.h"
#include "transforms/nest/references.h"
#include "transforms/nest/share.h"
#include "transforms/nest/variables.h"
#include "transforms/outline.h"

enum { MOST_STEPS = 16, TILES_TO_A_STAGE = 6, LEAST_WIDTH = 4 };

struct Tiling {
    Region *region;
    Arena *arena;
    Wavefront wavefront;
    TileThreads manner;
    Type type;              /* of lines */
    const Expr *low, *high; /* those that slant back through the first step */
    const Expr *fitting;    /* how many of them fill half the second cache */
    const Expr *nearest;    /* and the first */
    const Expr *threads, *steps, *width, *round;

    /* The tile: its steps, and its lines of each slant. With no lines that slant forth, any. */
    const Expr *first, *last, *from[SLANTS], *to[SLANTS];
    Stmt *tile;
    Block unknowns;
    Helper *helper;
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

static const Expr *times(const Tiling *tiling, int64_t factor, const Expr *value)
{
    return combined(tiling, number(tiling, factor), OP_MULTIPLY, value);
}

/* The last of `count` from `first`. */
static const Expr *last_of(const Tiling *tiling, const Expr *first, const Expr *count)
{
    return expr_plus(tiling->arena, combined(tiling, first, OP_ADD, count), -1);
}

static void assign(const Tiling *tiling, Block *block, const Expr *target, const Expr *value)
{
    block_add(tiling->arena, block, stmt_assign(tiling->arena, NULL, target, value));
}

static void assign_if(const Tiling *tiling, Block *block, const Expr *condition, const Expr *target,
                      const Expr *value)
{
    Block then = NO_STATEMENTS;

    assign(tiling, &then, target, value);
    block_append(tiling->arena, block,
                 block_if(tiling->arena, NULL, condition, then, NO_STATEMENTS));
}

static const Expr *span(const Tiling *tiling)
{
    return expr_plus(tiling->arena,
                     integer_binary(tiling->arena, OP_SUBTRACT, tiling->high, tiling->low), 1);
}

static const Expr *all_steps(const Tiling *tiling)
{
    return expr_max(tiling->arena, loop_trips(tiling->arena, &tiling->wavefront.time->loop),
                    number(tiling, 1));
}

/* ---- One tile ---- */

static Tiling *tiling_new(Region *region, const Wavefront *wavefront)
{
    Arena *arena = region->arena;
    Tiling *tiling = NEW(arena, Tiling);

    *tiling =
        (Tiling){.region = region, .arena = arena, .wavefront = *wavefront, .type = INTEGER_TYPE};
    for (guint i = 0; i < wavefront->sweeps->len; i++) {
        const Sweep *sweep = &g_array_index(wavefront->sweeps, Sweep, i);
        int64_t lag = sweep->lag[SLANT_BACK];
        const Expr *low =
            expr_plus(arena, sweep->place ? sweep->place : sweep->stmt->loop.first, lag);
        const Expr *high =
            expr_plus(arena, sweep->place ? sweep->place : sweep->stmt->loop.last, lag);

        tiling->low = i == 0 ? low : range_outermost(arena, tiling->low, low, END_LOW);
        tiling->high = i == 0 ? high : range_outermost(arena, tiling->high, high, END_HIGH);
        tiling->type = type_common(tiling->type, type_common(low->type, high->type));
    }
    return tiling;
}

/* The trip of the sweep that lies on a line, `step` steps into the round. */
static const Expr *trip_on(const Tiling *tiling, const Sweep *sweep, Slant slant, const Expr *line,
                           const Expr *step)
{
    const Expr *lag = expr_plus(tiling->arena, times(tiling, tiling->wavefront.skew[slant], step),
                                sweep->lag[slant]);

    return integer_binary(tiling->arena, slant == SLANT_BACK ? OP_SUBTRACT : OP_ADD, line, lag);
}

static Stmt *within_tile(const Tiling *tiling, const Sweep *sweep, const Expr *step)
{
    Arena *arena = tiling->arena;
    const Expr *low = trip_on(tiling, sweep, SLANT_BACK, tiling->from[SLANT_BACK], step);
    const Expr *high = trip_on(tiling, sweep, SLANT_BACK, tiling->to[SLANT_BACK], step);
    const Loop *loop = &sweep->stmt->loop;

    if (tiling->from[SLANT_FORTH]) {
        low = expr_max(arena, low,
                       trip_on(tiling, sweep, SLANT_FORTH, tiling->from[SLANT_FORTH], step));
        high = expr_min(arena, high,
                        trip_on(tiling, sweep, SLANT_FORTH, tiling->to[SLANT_FORTH], step));
    }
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
    const Expr *step = new_integer(tiling, "STEP");
    Block body = NO_STATEMENTS;

    assign(tiling, &body, step,
           combined(tiling, expr_name(arena, time->loop.variable), OP_SUBTRACT, tiling->round));
    for (guint i = 0; i < tiling->wavefront.sweeps->len; i++)
        block_add(arena, &body,
                  within_tile(tiling, &g_array_index(tiling->wavefront.sweeps, Sweep, i), step));
    return loop_with_range(arena, time, tiling->first, tiling->last, body);
}

/* The highest line that slants back through any of that many steps. */
static const Expr *highest_line(const Tiling *tiling, const Expr *steps)
{
    return integer_binary(
        tiling->arena, OP_ADD, tiling->high,
        times(tiling, tiling->wavefront.skew[SLANT_BACK], expr_plus(tiling->arena, steps, -1)));
}

void wavefront_apply(Region *region, const Wavefront *wavefront, int width)
{
    Arena *arena = region->arena;
    const Stmt *time = wavefront->time;
    Tiling *tiling = tiling_new(region, wavefront);
    const Expr *front = new_integer(tiling, "FRONT");

    tiling->round = tiling->first = time->loop.first;
    tiling->last = time->loop.last;
    tiling->from[SLANT_BACK] = front;
    tiling->to[SLANT_BACK] = expr_plus(arena, front, width - 1);

    Stmt *tiles = loop_counting(arena, time, front->symbol, tiling->low,
                                highest_line(tiling, loop_trips(arena, &time->loop)), width,
                                block_of(arena, one_tile(tiling)));

    region_replace(region, time, block_of(arena, tiles), "wavefront");
}

/* How many lines hold `room` of the grid's points; at most, all of them. */
static const Expr *lines_within(const Tiling *tiling, int64_t room, const Expr *points)
{
    Arena *arena = tiling->arena;
    const Expr *most = expr_real(arena, points->type, (double)room);
    const Expr *part = combined(tiling, most, OP_DIVIDE, expr_max(arena, points, most));

    return expr_convert(arena, tiling->type, combined(tiling, part, OP_MULTIPLY, span(tiling)));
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
    tiling->fitting = lines_within(tiling, target->level2_bytes / 2 / MAX(bytes, 1), points);
    tiling->nearest = lines_within(tiling, target->level1_bytes / 2 / MAX(bytes, 1), points);
}

/* While the tile is planned, its place is one that nothing can foresee. */
static const Expr *unforeseen(Tiling *tiling, const Expr *variable)
{
    block_add(tiling->arena, &tiling->unknowns, stmt_unknown(tiling->arena, variable));
    return variable;
}

Tiling *wavefront_begin(Region *region, const Wavefront *wavefront, const Target *target,
                        const Expr *points, TileThreads threads)
{
    Arena *arena = region->arena;
    Tiling *tiling = tiling_new(region, wavefront);
    const Stmt *time = wavefront->time;
    Block block = NO_STATEMENTS;

    measure(tiling, target, points);
    tiling->manner = threads;
    tiling->threads = threads == THREADS_NONE
                          ? number(tiling, 1)
                          : new_integer(tiling, threads == THREADS_IN_TURN ? "STAGES" : "PARTS");
    tiling->steps = new_integer(tiling, "STEPS");
    tiling->width = new_integer(tiling, "WIDTH");
    tiling->round = unforeseen(tiling, expr_name(arena, loop_temporary(region, time, "_ROUND")));
    tiling->first = unforeseen(tiling, expr_name(arena, loop_temporary(region, time, "_FROM")));
    tiling->last = unforeseen(tiling, expr_name(arena, loop_temporary(region, time, "_TO")));
    tiling->from[SLANT_BACK] = unforeseen(tiling, new_integer(tiling, "BACK_FROM"));
    tiling->to[SLANT_BACK] = unforeseen(tiling, new_integer(tiling, "BACK_TO"));
    if (threads == THREADS_SIDE_BY_SIDE) {
        tiling->from[SLANT_FORTH] = unforeseen(tiling, new_integer(tiling, "FORTH_FROM"));
        tiling->to[SLANT_FORTH] = unforeseen(tiling, new_integer(tiling, "FORTH_TO"));
    }
    tiling->tile = one_tile(tiling);
    block_append(arena, &block, tiling->unknowns);
    block_add(arena, &block, tiling->tile);
    region_replace(region, time, block, "wavefront");
    for (guint i = 0; i < wavefront->sweeps->len; i++)
        region_record(region, g_array_index(wavefront->sweeps, Sweep, i).stmt, "tile");
    return tiling;
}

Block wavefront_step(const Tiling *tiling)
{
    return tiling->tile->loop.body;
}

/* ---- Rounds ---- */

static void run_tile(const Tiling *tiling, Block *block)
{
    block_add(tiling->arena, block,
              outline_call(tiling->arena, tiling->wavefront.time, tiling->helper));
}

static void take_steps(const Tiling *tiling, Block *block, const Expr *first)
{
    assign(tiling, block, tiling->first, first);
    assign(tiling, block, tiling->last,
           expr_min(tiling->arena, last_of(tiling, tiling->first, tiling->steps),
                    tiling->wavefront.time->loop.last));
}

static Stmt *on_threads(const Tiling *tiling, const Expr *variable, Block body)
{
    return loop_on_threads(tiling->arena, tiling->wavefront.time, variable->symbol,
                           expr_plus(tiling->arena, tiling->threads, -1), body, false);
}

static const Expr *has_threads(const Tiling *tiling)
{
    return combined(tiling, tiling->threads, OP_GT, number(tiling, 1));
}

static Block stage_of_wave(const Tiling *tiling, const Expr *wave, const Expr *stage)
{
    const Expr *ahead =
        combined(tiling, combined(tiling, wave, OP_SUBTRACT, stage), OP_MULTIPLY, tiling->width);
    Block block = NO_STATEMENTS;

    take_steps(tiling, &block,
               combined(tiling, tiling->round, OP_ADD,
                        combined(tiling, stage, OP_MULTIPLY, tiling->steps)));
    assign(tiling, &block, tiling->from[SLANT_BACK], combined(tiling, tiling->low, OP_ADD, ahead));
    assign(tiling, &block, tiling->to[SLANT_BACK],
           last_of(tiling, tiling->from[SLANT_BACK], tiling->width));
    run_tile(tiling, &block);
    return block;
}

static Block round_in_turn(const Tiling *tiling, const Expr *steps)
{
    Arena *arena = tiling->arena;
    const Expr *wave = new_integer(tiling, "WAVE");
    const Expr *reach =
        integer_binary(arena, OP_SUBTRACT, highest_line(tiling, steps), tiling->low);
    const Expr *last =
        last_of(tiling, combined(tiling, reach, OP_DIVIDE, tiling->width), tiling->threads);
    Block body = stage_of_wave(tiling, wave, number(tiling, 0));

    if (tiling->manner == THREADS_IN_TURN) {
        const Expr *stage = new_integer(tiling, "STAGE");
        Stmt *stages = on_threads(tiling, stage, stage_of_wave(tiling, wave, stage));

        body = block_if(arena, NULL, has_threads(tiling), block_of(arena, stages), body);
    }
    return block_of(arena,
                    loop_counting(arena, NULL, wave->symbol, number(tiling, 0), last, 1, body));
}

/* How much wider a wedge grows with each step, at the most. */
static int64_t wedge_slope(const Wavefront *wavefront)
{
    int64_t slope = wavefront->skew[SLANT_BACK] + wavefront->skew[SLANT_FORTH];

    for (guint i = 0; i < wavefront->sweeps->len; i++) {
        const Sweep *sweep = &g_array_index(wavefront->sweeps, Sweep, i);

        slope = MAX(slope, sweep->lag[SLANT_BACK] + sweep->lag[SLANT_FORTH]);
    }
    return slope;
}

/* Where a part starts. The first starts, and the last ends, beyond all lines. */
static const Expr *edge_of(const Tiling *tiling, const Expr *part)
{
    const Expr *share = combined(tiling, span(tiling), OP_DIVIDE, tiling->threads);

    return combined(tiling, tiling->low, OP_ADD, combined(tiling, part, OP_MULTIPLY, share));
}

static const Expr *beyond(const Tiling *tiling, End end)
{
    int64_t margin = wedge_slope(&tiling->wavefront) * MOST_STEPS;

    return end == END_LOW ? expr_plus(tiling->arena, tiling->low, -margin)
                          : expr_plus(tiling->arena, tiling->high, margin);
}

static Block trapezoid(const Tiling *tiling, const Expr *part, const Expr *parts, const Expr *end)
{
    Arena *arena = tiling->arena;
    const Expr *next = expr_plus(arena, part, 1), *start = tiling->from[SLANT_BACK];
    Block block = NO_STATEMENTS, tile = NO_STATEMENTS;

    assign(tiling, &block, tiling->from[SLANT_FORTH], beyond(tiling, END_LOW));
    assign(tiling, &block, tiling->to[SLANT_FORTH], beyond(tiling, END_HIGH));
    assign(tiling, &block, end, highest_line(tiling, tiling->steps));
    assign_if(tiling, &block, combined(tiling, part, OP_GT, number(tiling, 0)),
              tiling->from[SLANT_FORTH], edge_of(tiling, part));
    assign_if(tiling, &block, combined(tiling, next, OP_LT, parts), end,
              expr_plus(arena, edge_of(tiling, next), -1));
    assign(tiling, &tile, tiling->to[SLANT_BACK],
           expr_min(arena, last_of(tiling, start, tiling->width), end));
    run_tile(tiling, &tile);
    block_add(arena, &block,
              stmt_do(arena, NULL,
                      (Loop){.variable = start->symbol,
                             .first = edge_of(tiling, part),
                             .last = end,
                             .step = tiling->width,
                             .body = tile}));
    return block;
}

/* The one before that part. */
static Block wedge(const Tiling *tiling, const Expr *part)
{
    Block block = NO_STATEMENTS;

    assign(tiling, &block, tiling->from[SLANT_BACK], edge_of(tiling, part));
    assign(tiling, &block, tiling->to[SLANT_BACK], beyond(tiling, END_HIGH));
    assign(tiling, &block, tiling->from[SLANT_FORTH], beyond(tiling, END_LOW));
    assign(tiling, &block, tiling->to[SLANT_FORTH],
           expr_plus(tiling->arena, tiling->from[SLANT_BACK], -1));
    run_tile(tiling, &block);
    return block_if(tiling->arena, NULL, combined(tiling, part, OP_GT, number(tiling, 0)), block,
                    NO_STATEMENTS);
}

static Block round_side_by_side(const Tiling *tiling)
{
    Arena *arena = tiling->arena;
    const Expr *part = new_integer(tiling, "PART"), *end = new_integer(tiling, "PART_END");
    const Expr *gap = new_integer(tiling, "WEDGE");
    Block block = NO_STATEMENTS;
    Block shared =
        block_of(arena, on_threads(tiling, part, trapezoid(tiling, part, tiling->threads, end)));

    block_add(arena, &shared, on_threads(tiling, gap, wedge(tiling, gap)));
    take_steps(tiling, &block, tiling->round);
    block_append(arena, &block,
                 block_if(arena, NULL, has_threads(tiling), shared,
                          trapezoid(tiling, number(tiling, 0), number(tiling, 1), end)));
    return block;
}

/* ---- Sizes ---- */

static Block choose_width(const Tiling *tiling)
{
    Arena *arena = tiling->arena;
    const Expr *whole = expr_plus(arena, expr_max(arena, span(tiling), number(tiling, 1)),
                                  tiling->wavefront.skew[SLANT_BACK] * MOST_STEPS);
    Block block = NO_STATEMENTS;

    assign(tiling, &block, tiling->width, tiling->nearest);
    assign_if(tiling, &block,
              combined(tiling, tiling->width, OP_LT, number(tiling, 2 * (int64_t)LEAST_WIDTH)),
              tiling->width, tiling->fitting);
    assign_if(tiling, &block, combined(tiling, tiling->width, OP_GE, span(tiling)), tiling->width,
              whole);
    return block;
}

/* A wedge must fit between two parts, and should be a small share of the work. */
static Block choose_parts(const Tiling *tiling)
{
    Arena *arena = tiling->arena;
    const Expr *room =
        combined(tiling, span(tiling), OP_DIVIDE, number(tiling, wedge_slope(&tiling->wavefront)));
    const Expr *fitting = combined(tiling, room, OP_DIVIDE, times(tiling, 2, tiling->threads));
    Block block = NO_STATEMENTS;

    assign(tiling, &block, tiling->threads,
           expr_max(arena, expr_min(arena, expr_threads(arena), room), number(tiling, 1)));
    assign(tiling, &block, tiling->steps,
           expr_max(arena, expr_min(arena, tiling->steps, fitting), number(tiling, 1)));
    return block;
}

static Block choose_stages(const Tiling *tiling)
{
    Arena *arena = tiling->arena;
    Block block = NO_STATEMENTS;

    assign(tiling, &block, tiling->threads,
           expr_min(arena, expr_threads(arena), all_steps(tiling)));
    assign(tiling, &block, tiling->width,
           expr_min(arena, tiling->fitting,
                    combined(tiling, span(tiling), OP_DIVIDE,
                             times(tiling, TILES_TO_A_STAGE, tiling->threads))));
    return block;
}

/* Rounds are made equal, so that the last keeps every thread busy. */
static Block choose_sizes(const Tiling *tiling, const Expr *worthwhile, const Expr *stages)
{
    Arena *arena = tiling->arena;
    const Expr *rounds = expr_ceiling(arena, all_steps(tiling),
                                      combined(tiling, stages, OP_MULTIPLY, tiling->steps));
    Block block = choose_width(tiling);

    assign(tiling, &block, tiling->steps, number(tiling, MOST_STEPS));
    if (tiling->manner != THREADS_NONE) {
        assign(tiling, &block, tiling->threads, number(tiling, 1));
        block_append(
            arena, &block,
            block_if(arena, NULL,
                     combined(tiling, worthwhile, OP_AND,
                              combined(tiling, expr_threads(arena), OP_GT, number(tiling, 1))),
                     tiling->manner == THREADS_IN_TURN ? choose_stages(tiling)
                                                       : choose_parts(tiling),
                     NO_STATEMENTS));
    }
    assign(tiling, &block, tiling->width,
           expr_max(arena, tiling->width, number(tiling, LEAST_WIDTH)));
    assign(tiling, &block, tiling->steps,
           expr_ceiling(arena, all_steps(tiling), combined(tiling, rounds, OP_MULTIPLY, stages)));
    return block;
}

void wavefront_finish(Tiling *tiling, const Expr *worthwhile)
{
    Arena *arena = tiling->arena;
    Region *region = tiling->region;
    const Stmt *time = tiling->wavefront.time;
    const Expr *stages = tiling->manner == THREADS_IN_TURN ? tiling->threads : number(tiling, 1);
    const Expr *steps = combined(tiling, stages, OP_MULTIPLY, tiling->steps);
    const char *comment = arena_printf(
        arena, "Some steps of the %s loop of line %d, on one slanted tile of the grid.",
        time->loop.variable->name, span_line(time->span));
    Block block = choose_sizes(tiling, worthwhile, stages);

    tiling->helper = outline(region, tiling->tile, block_of(arena, tiling->tile), NULL,
                             outline_name(region, time, "tile"), comment);
    block_add(arena, &block,
              stmt_do(arena, NULL,
                      (Loop){.variable = tiling->round->symbol,
                             .first = time->loop.first,
                             .last = time->loop.last,
                             .step = steps,
                             .body = tiling->manner == THREADS_SIDE_BY_SIDE
                                         ? round_side_by_side(tiling)
                                         : round_in_turn(tiling, steps)}));
    for (int i = 0; i < tiling->unknowns.count; i++)
        region_replace(region, tiling->unknowns.items[i], NO_STATEMENTS, NULL);
    region_replace(region, tiling->tile, block, NULL);
}
