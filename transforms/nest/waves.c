/* A wavefront of tiles (Lamport). Each thread has a part of the outer loop, and works through the
 * inner loop in chunks, one chunk behind the thread before it.
 *
 *     DO J = 1, N                       DO WAVE = 0, CHUNKS + PARTS - 2
 *        DO I = 1, M             to        DO PART = 0, PARTS - 1, on threads
 *           A(I,J) = A(I-1,J) ...             DO J, over the part
 *                  + A(I,J-1)                    DO I, over chunk WAVE - PART
 *
 * Each trip of the outer loop has its own partial result of a reduction, so that none depends on
 * the number of threads. */
#include "transforms/nest/waves.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/share.h"
#include "transforms/nest/together.h"
#include "transforms/nest/variables.h"
#include "transforms/outline.h"

enum { MOST_CHUNKS = 64 };

/* The values, from the lowest up, that a loop's variable takes in a tile. */
typedef struct {
    const Stmt *loop; /* with its whole range */
    const Expr *low, *high;
} Side;

struct Waves {
    Region *region;
    Arena *arena;
    Side outer, inner;
    Stmt *whole, *tile; /* enclosures */
    Block before, after;
};

static const Expr *number(const Waves *waves, int64_t value)
{
    return expr_integer(waves->arena, INTEGER_TYPE, value);
}

static const Expr *new_integer(const Waves *waves, const Stmt *loop, const char *suffix)
{
    return expr_name(waves->arena, loop_temporary(waves->region, loop, suffix));
}

static void assign(const Waves *waves, Block *block, const Expr *target, const Expr *value)
{
    block_add(waves->arena, block, stmt_assign(waves->arena, NULL, target, value));
}

static Side side_of(const Waves *waves, const Stmt *loop)
{
    return (Side){loop, new_integer(waves, loop, "_LOW"), new_integer(waves, loop, "_HIGH")};
}

static Stmt *over_side(const Waves *waves, Side side, Block body)
{
    Arena *arena = waves->arena;

    return loop_between(arena, side.loop, expr_max(arena, side.low, loop_low(side.loop)),
                        expr_min(arena, side.high, loop_high(side.loop)), body);
}

/* Returns the body with the partial result of its column in the place of the scalar. */
static Block reduce_by_columns(Waves *waves, Reduction reduction, Block body)
{
    Arena *arena = waves->arena;
    const Stmt *outer = waves->outer.loop;
    const Expr *column = expr_name(arena, outer->loop.variable),
               *total = expr_name(arena, reduction.variable);
    const Symbol *partials = region_stack(waves->region, reduction.variable, "_PARTS",
                                          (Dimension){loop_low(outer), loop_high(outer)});
    const Expr *own = expr_element(arena, partials, &column);
    Loop each = {.variable = column->symbol,
                 .first = outer->loop.first,
                 .last = outer->loop.last,
                 .step = outer->loop.step};

    each.body =
        block_of(arena, stmt_assign(arena, NULL, own, reduction_start(arena, reduction, total)));
    block_add(arena, &waves->before, stmt_do(arena, NULL, each));
    each.body = block_of(arena, reduction_combine(arena, reduction, total, own));
    block_add(arena, &waves->after, stmt_do(arena, NULL, each));
    return block_substitute(arena, body, reduction.variable, own);
}

Waves *waves_begin(Region *region, Stmt *nest, const Variables *variables)
{
    Arena *arena = region->arena;
    Waves *waves = NEW(arena, Waves);
    Block body = loop_child(nest)->loop.body, block = NO_STATEMENTS;

    *waves = (Waves){.region = region, .arena = arena};
    waves->outer = side_of(waves, nest);
    waves->inner = side_of(waves, loop_child(nest));
    for (guint i = 0; i < variables->reductions->len; i++)
        body = reduce_by_columns(waves, g_array_index(variables->reductions, Reduction, i), body);

    Stmt *tile =
        over_side(waves, waves->outer, block_of(arena, over_side(waves, waves->inner, body)));

    for (guint i = 0; i < variables->work_arrays->len; i++)
        tile = share_privatize(region, g_array_index(variables->work_arrays, WorkArray, i), tile);

    /* While the tile is planned, its limits are values that nothing can foresee. */
    const Expr *unknowns[] = {waves->outer.low, waves->outer.high, waves->inner.low,
                              waves->inner.high};

    for (size_t i = 0; i < G_N_ELEMENTS(unknowns); i++)
        block_add(arena, &block, stmt_unknown(arena, unknowns[i]));
    block_add(arena, &block, tile);
    block_append(arena, &block, waves->after);
    waves->whole = region_enclose(region, nest);
    region_replace(region, nest, block, "wavefront");
    waves->tile = region_enclose(region, tile);
    return waves;
}

Block waves_tile(const Waves *waves)
{
    return waves->tile->branch.then;
}

/* Sets the side to its piece of that number and size. */
static void take_piece(const Waves *waves, Block *block, Side side, const Expr *piece,
                       const Expr *size)
{
    Arena *arena = waves->arena;

    assign(waves, block, side.low,
           expr_binary(arena, OP_ADD, loop_low(side.loop),
                       expr_binary(arena, OP_MULTIPLY, piece, size)));
    assign(waves, block, side.high,
           expr_plus(arena, expr_binary(arena, OP_ADD, side.low, size), -1));
}

/* The piece that a loop comes to in that turn, of `count`; and the other way round. */
static const Expr *in_turn(const Waves *waves, Side side, const Expr *turn, const Expr *count)
{
    return loop_step(side.loop) > 0 ? turn
                                    : integer_binary(waves->arena, OP_SUBTRACT,
                                                     expr_plus(waves->arena, count, -1), turn);
}

static Block on_threads(const Waves *waves, Helper *helper, const Expr *wanted, int least)
{
    Arena *arena = waves->arena;
    const Stmt *outer = waves->outer.loop, *inner = waves->inner.loop;
    const Expr *width = new_integer(waves, inner, "_WIDTH"),
               *chunks = new_integer(waves, inner, "_CHUNKS");
    const Expr *share = new_integer(waves, outer, "_SHARE"),
               *parts = new_integer(waves, outer, "_PARTS");
    const Expr *wave = new_integer(waves, outer, "_WAVE"),
               *part = new_integer(waves, outer, "_PART");
    const Expr *trips = loop_trips(arena, &inner->loop);
    const Expr *turn =
        integer_binary(arena, OP_SUBTRACT, wave, in_turn(waves, waves->outer, part, parts));
    Block block = NO_STATEMENTS, tile = NO_STATEMENTS;

    wanted = expr_min(arena, wanted, expr_real(arena, wanted->type, MOST_CHUNKS));
    assign(waves, &block, width,
           expr_max(arena, expr_ceiling(arena, trips, expr_convert(arena, width->type, wanted)),
                    number(waves, least)));
    assign(waves, &block, chunks, expr_ceiling(arena, trips, width));
    assign(waves, &block, parts, expr_min(arena, expr_threads(arena), chunks));
    assign(waves, &block, share, expr_ceiling(arena, loop_trips(arena, &outer->loop), parts));
    take_piece(waves, &tile, waves->outer, part, share);
    take_piece(waves, &tile, waves->inner, in_turn(waves, waves->inner, turn, chunks), width);
    block_add(arena, &tile, outline_call(arena, outer, helper));

    Stmt *each =
        loop_on_threads(arena, outer, part->symbol, expr_plus(arena, parts, -1), tile, false);

    block_add(arena, &block,
              loop_counting(arena, NULL, wave->symbol, number(waves, 0),
                            expr_plus(arena, expr_binary(arena, OP_ADD, chunks, parts), -2), 1,
                            block_of(arena, each)));
    return block;
}

static Block in_one_piece(const Waves *waves, Helper *helper)
{
    Block block = NO_STATEMENTS;

    for (int i = 0; i < 2; i++) {
        Side side = i == 0 ? waves->outer : waves->inner;

        assign(waves, &block, side.low, loop_low(side.loop));
        assign(waves, &block, side.high, loop_high(side.loop));
    }
    block_add(waves->arena, &block, outline_call(waves->arena, waves->outer.loop, helper));
    return block;
}

/* The partial results are the locals of a helper, whose sizes are known when it is called. */
static void outline_whole(const Waves *waves)
{
    Region *region = waves->region;
    const Stmt *outer = waves->outer.loop;
    const char *comment =
        arena_printf(waves->arena, "The %s loop of line %d, with a partial result for each trip.",
                     outer->loop.variable->name, span_line(outer->span));

    keep_threads_together(region, waves->whole->branch.then);

    Helper *helper = outline(region, waves->whole, waves->whole->branch.then, NULL,
                             outline_name(region, outer, "waves"), comment);

    region_replace(region, waves->whole,
                   block_of(waves->arena, outline_call(waves->arena, outer, helper)), NULL);
}

void waves_finish(Waves *waves, const Expr *worthwhile, const Expr *chunks, int least)
{
    Arena *arena = waves->arena;
    Region *region = waves->region;
    const Stmt *outer = waves->outer.loop;
    const char *comment = arena_printf(arena, "One tile of the %s loop of line %d.",
                                       outer->loop.variable->name, span_line(outer->span));
    Helper *helper = outline(region, waves->tile, waves_tile(waves), NULL,
                             outline_name(region, outer, "tile"), comment);
    Block block = waves->before;

    block_append(arena, &block,
                 block_if(arena, outer, worthwhile, on_threads(waves, helper, chunks, least),
                          in_one_piece(waves, helper)));
    block_append(arena, &block, waves->after);

    Stmt *placed = stmt_if(arena, NULL, expr_logical(arena, true), block, NO_STATEMENTS);

    region_replace(region, waves->whole, block_of(arena, placed), NULL);
    waves->whole = placed;
    if (waves->after.count > 0)
        outline_whole(waves);
    else
        region_disclose(region, placed);
}
