/* A product in register tiles over packed operands, after Goto and van de Geijn. Each element has
 * its updates in the source's order.
 *
 *     DO each slab of the depth, which keeps a tile's columns of B in the first cache
 *        DO each block of rows, which keeps the packed A in the second
 *           pack what the rows read: A(I,K)
 *           DO each group of columns
 *              pack what the columns read: ALPHA*B(K,J)
 *              DO each tile of rows, in vectors
 *                 load the tile of C, run through the slab, store the tile
 *
 * A last group that is short repeats its last column, computing and storing the same values. A tile
 * that crosses the edge of a triangle is computed whole, and only its part within is stored. */
#include "transforms/nest/product.h"

#include "analysis/affine.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/guard/range.h"
#include "transforms/nest/references.h"
#include "transforms/nest/transforms.h"
#include "transforms/nest/variables.h"

enum { MOST_COLUMNS = 8, LEAST_COLUMNS = 3 }; /* to a tile; and to repay the packing */

/* A part of an update that is the same in every column, or in every row. */
typedef struct {
    const Expr *value;
    bool of_rows;
    const Symbol *packed;
} Operand;

typedef struct {
    Region *region;
    Arena *arena;
    const Product *product;
    GArray *operands;
    int tile_rows, tile_columns, slab, block; /* in trips */
    const Expr *slab_start, *slab_end, *block_start, *block_end, *tile_start;
    const Expr *columns[MOST_COLUMNS];
    const Expr *low, *high; /* the rows of the block that some column of the group has */
    ProductLoops loops;
} Packing;

static const Expr *counter(const Packing *packing, const Stmt *loop)
{
    return expr_name(packing->arena, loop->loop.variable);
}

static const Expr *number(const Packing *packing, int value)
{
    return expr_integer(packing->arena, INTEGER_TYPE, value);
}

static const Expr *new_integer(const Packing *packing, const Stmt *loop, const char *suffix)
{
    return expr_name(packing->arena, loop_temporary(packing->region, loop, suffix));
}

static void assign(const Packing *packing, Block *block, const Expr *target, const Expr *value)
{
    block_add(packing->arena, block, stmt_assign(packing->arena, NULL, target, value));
}

static const Expr *in_column(const Packing *packing, const Expr *expr, const Expr *column)
{
    return expr_substitute(packing->arena, expr, packing->product->columns->loop.variable, column);
}

static bool is_ragged_below(const Product *product)
{
    return expr_mentions(loop_low(product->rows), product->columns->loop.variable);
}

/* ---- Operands ---- */

static bool is_sum(const Expr *expr)
{
    return expr->kind == EXPR_BINARY && (expr->op == OP_ADD || expr->op == OP_SUBTRACT);
}

static const Operand *operand_for(const Packing *packing, const Expr *expr)
{
    for (guint i = 0; i < packing->operands->len; i++)
        if (expr_equal(g_array_index(packing->operands, Operand, i).value, expr))
            return &g_array_index(packing->operands, Operand, i);
    return NULL;
}

/* A product under a sum stays, to be fused there as it is in the loops that fill no tile. A column
 * that lies along the depth is as good as packed. */
static void find_operands(Packing *packing, const Expr *expr, bool under_sum)
{
    const Product *product = packing->product;
    const Symbol *level = product->depth->loop.variable;
    bool of_rows = expr_mentions(expr, product->rows->loop.variable);
    bool of_columns = expr_mentions(expr, product->columns->loop.variable);
    bool fused = under_sum && (expr->kind == EXPR_UNARY || expr->kind == EXPR_PARENS ||
                               (expr->kind == EXPR_BINARY && expr->op == OP_MULTIPLY));

    if (!expr_mentions(expr, level) || !expr_has(expr, EXPR_ELEMENT) || operand_for(packing, expr))
        return;
    if (expr->kind == EXPR_ELEMENT && !of_rows &&
        element_stride(packing->arena, expr, level) == STRIDE_UNIT)
        return;
    if (of_rows != of_columns && !fused && expr->type.base != TYPE_LOGICAL &&
        expr->type.base != TYPE_COMPLEX) {
        g_array_append_vals(packing->operands, &(Operand){expr, of_rows, NULL}, 1);
        return;
    }
    if (expr->kind == EXPR_ELEMENT ||
        (expr->kind == EXPR_INTRINSIC && expr->intrinsic == INTRINSIC_MERGE))
        return;
    for (int i = 0; i < expr->count; i++)
        find_operands(packing, expr->operands[i], is_sum(expr) || (fused && expr->count == 1));
}

static const char *first_array(const Expr *expr)
{
    for (int i = 0; expr->kind != EXPR_ELEMENT; i++)
        if (expr_has(expr->operands[i], EXPR_ELEMENT))
            return first_array(expr->operands[i]);
    return expr->symbol->name;
}

/* A tile's accumulators take three quarters of the registers; the rest hold operands. */
static void choose_sizes(Packing *packing, const Target *target)
{
    const GPtrArray *targets = packing->product->targets;
    int bytes = (int)type_size(((const Expr *)targets->pdata[0])->type), row_bytes = 0;

    for (guint i = 0; i < packing->operands->len; i++) {
        const Operand *operand = &g_array_index(packing->operands, Operand, i);

        row_bytes += operand->of_rows ? (int)type_size(operand->value->type) : 0;
    }
    row_bytes = MAX(row_bytes, bytes);
    packing->loops.vectors = target->registers >= 32 ? 3 : 2;
    packing->tile_rows = packing->loops.vectors * target->vector_bytes / bytes;
    packing->tile_columns =
        MAX(1, target->registers * 3 / 4 / packing->loops.vectors / (int)targets->len);
    packing->slab = MIN(256, target->level1_bytes / 16 / row_bytes);
    packing->block =
        packing->tile_rows *
        MAX(1, target->level2_bytes / 2 / (packing->slab * row_bytes * packing->tile_rows));
    for (guint i = 0; i < packing->operands->len; i++) {
        Operand *operand = &g_array_index(packing->operands, Operand, i);
        const char *name = arena_printf(packing->arena, "%s_PACKED", first_array(operand->value));
        int by_rows[] = {packing->tile_rows, packing->slab, packing->block / packing->tile_rows};
        int by_columns[] = {packing->slab, packing->tile_columns};

        operand->packed =
            region_array(packing->region, name, operand->value->type, operand->of_rows ? 3 : 2,
                         operand->of_rows ? by_rows : by_columns);
    }
}

/* How many trips of `loop` have begun since `start`. */
static const Expr *place_from(const Packing *packing, const Stmt *loop, const Expr *start,
                              bool rising)
{
    const Expr *now = counter(packing, loop);

    return expr_plus(
        packing->arena,
        expr_binary(packing->arena, OP_SUBTRACT, rising ? now : start, rising ? start : now), 1);
}

static const Expr *packed_element(const Packing *packing, const Operand *operand,
                                  const Expr *column)
{
    Arena *arena = packing->arena;
    const Stmt *depth = packing->product->depth;
    const Expr *level = place_from(packing, depth, packing->slab_start, loop_step(depth) > 0);

    if (!operand->of_rows)
        return expr_element(arena, operand->packed, (const Expr *[]){level, column});

    const Expr *tile =
        expr_binary(arena, OP_DIVIDE,
                    expr_binary(arena, OP_SUBTRACT, packing->tile_start, packing->block_start),
                    number(packing, packing->tile_rows));

    return expr_element(
        arena, operand->packed,
        (const Expr *[]){place_from(packing, packing->product->rows, packing->tile_start, true),
                         level, expr_plus(arena, tile, 1)});
}

/* ---- Loops ---- */

static Stmt *over_slab(const Packing *packing, const Stmt *from, Block body)
{
    const Stmt *depth = packing->product->depth;

    return loop_counting(packing->arena, from, depth->loop.variable, packing->slab_start,
                         packing->slab_end, loop_step(depth), body);
}

static Stmt *over_rows(const Packing *packing, const Stmt *from, const Expr *low, const Expr *high,
                       Block body)
{
    return loop_counting(packing->arena, from, packing->product->rows->loop.variable, low, high, 1,
                         body);
}

static const Expr *tile_end(const Packing *packing, const Expr *high)
{
    return expr_min(packing->arena,
                    expr_plus(packing->arena, packing->tile_start, packing->tile_rows - 1), high);
}

static Stmt *over_tiles(const Packing *packing, const Expr *first, const Expr *high, Stmt *inner)
{
    return loop_counting(packing->arena, packing->product->rows, packing->tile_start->symbol, first,
                         high, packing->tile_rows, block_of(packing->arena, inner));
}

static bool lies_along(const Packing *packing, Block block, const Stmt *loop)
{
    GPtrArray *elements = block_elements(packing->arena, block);

    return element_stride(packing->arena, ((const Access *)elements->pdata[0])->expr,
                          loop->loop.variable) == STRIDE_UNIT;
}

static Block pack_rows(const Packing *packing)
{
    Arena *arena = packing->arena;
    Block loops = NO_STATEMENTS;

    for (guint i = 0; i < packing->operands->len; i++) {
        const Operand *operand = &g_array_index(packing->operands, Operand, i);
        Block copy = NO_STATEMENTS;

        if (!operand->of_rows)
            continue;
        assign(packing, &copy, packed_element(packing, operand, NULL), operand->value);

        Stmt *rows = over_rows(packing, NULL, packing->tile_start,
                               tile_end(packing, packing->block_end), copy);
        const Expr *first = packing->block_start, *last = packing->block_end;

        g_ptr_array_add(packing->loops.copies, rows);
        block_add(
            arena, &loops,
            lies_along(packing, copy, packing->product->rows)
                ? over_slab(packing, NULL, block_of(arena, over_tiles(packing, first, last, rows)))
                : over_tiles(packing, first, last,
                             over_slab(packing, NULL, block_of(arena, rows))));
    }
    return loops;
}

/* DO each column of the group, by its place: DO the slab: `body`, which is written for column J. */
static Stmt *over_group(const Packing *packing, const Expr *place, Block body)
{
    Arena *arena = packing->arena;
    const Stmt *columns = packing->product->columns;
    const Expr *own = new_integer(packing, columns, "_OWN");
    const Expr *ahead =
        integer_binary(arena, OP_ADD, packing->columns[0], expr_plus(arena, place, -1));
    Stmt *slab =
        over_slab(packing, NULL, block_substitute(arena, body, columns->loop.variable, own));
    Block each = NO_STATEMENTS;

    assign(packing, &each, own, expr_min(arena, ahead, loop_high(columns)));
    block_add(arena, &each, slab);
    g_ptr_array_add(packing->loops.copies, slab);
    return loop_counting(arena, NULL, place->symbol, number(packing, 1),
                         number(packing, packing->tile_columns), 1, each);
}

static Block pack_columns(const Packing *packing)
{
    const Expr *place = NULL;
    Block copies = NO_STATEMENTS;

    for (guint i = 0; i < packing->operands->len; i++) {
        const Operand *operand = &g_array_index(packing->operands, Operand, i);

        if (operand->of_rows)
            continue;
        if (!place)
            place = new_integer(packing, packing->product->columns, "_PLACE");
        assign(packing, &copies, packed_element(packing, operand, place), operand->value);
    }
    return place ? block_of(packing->arena, over_group(packing, place, copies)) : copies;
}

/* ---- The register tile ---- */

typedef struct {
    const Packing *packing;
    int column;
    const Expr **sums; /* by target */
} Column;

static const Expr *read_packed(const Expr *expr, void *data)
{
    const Column *column = data;
    const Packing *packing = column->packing;
    const Operand *operand = operand_for(packing, expr);

    for (guint i = 0; i < packing->product->targets->len; i++)
        if (same_element(packing->arena, expr, packing->product->targets->pdata[i]))
            return column->sums[i];
    if (operand)
        return packed_element(packing, operand, number(packing, column->column + 1));
    return expr->kind == EXPR_NAME ? in_column(packing, expr, packing->columns[column->column])
                                   : NULL;
}

/* An assignment that is made if that column of the group has the present row. */
static void assign_within(const Packing *packing, Block *block, int column, const Expr *target,
                          const Expr *value)
{
    Arena *arena = packing->arena;
    const Stmt *rows = packing->product->rows;
    const Expr *within = expr_logical(arena, true);

    if (product_is_ragged(packing->product)) {
        bool below = is_ragged_below(packing->product);

        within = expr_binary(
            arena, below ? OP_GE : OP_LE, counter(packing, rows),
            in_column(packing, below ? loop_low(rows) : loop_high(rows), packing->columns[column]));
    }
    block_append(arena, block,
                 block_if(arena, NULL, within,
                          block_of(arena, stmt_assign(arena, NULL, target, value)), NO_STATEMENTS));
}

static Block register_tiles(Packing *packing)
{
    Arena *arena = packing->arena;
    const Product *product = packing->product;
    Block body = NO_STATEMENTS, updates = NO_STATEMENTS, stores = NO_STATEMENTS;
    Column columns[MOST_COLUMNS];

    for (int q = 0; q < packing->tile_columns; q++) {
        columns[q] = (Column){packing, q, NEW_ARRAY(arena, const Expr *, product->targets->len)};
        for (guint i = 0; i < product->targets->len; i++) {
            const Expr *target =
                in_column(packing, product->targets->pdata[i], packing->columns[q]);
            const char *name = arena_printf(arena, "%s_%d", target->symbol->name, q + 1);

            columns[q].sums[i] =
                expr_name(arena, unit_temporary(arena, packing->region->unit, name, target->type));
            if (product_is_ragged(product))
                assign(packing, &body, columns[q].sums[i],
                       expr_convert(arena, target->type, number(packing, 0)));
            assign_within(packing, &body, q, columns[q].sums[i], target);
            assign_within(packing, &stores, q, target, columns[q].sums[i]);
        }
    }
    for (int i = 0; i < product->updates.count; i++)
        for (int q = 0; q < packing->tile_columns; q++)
            block_add(arena, &updates,
                      stmt_copy(arena, product->updates.items[i], read_packed, &columns[q]));
    block_add(arena, &body, over_slab(packing, product->depth, updates));
    block_append(arena, &body, stores);

    const Expr *first = packing->block_start, *low = packing->tile_start;

    if (is_ragged_below(product)) {
        const Expr *into = expr_binary(arena, OP_SUBTRACT, packing->low, first);
        const Expr *operands[] = {into, expr_integer(arena, into->type, packing->tile_rows)};

        first = expr_binary(arena, OP_SUBTRACT, packing->low,
                            expr_intrinsic(arena, INTRINSIC_MOD, into->type, 2, operands));
        low = expr_max(arena, low, packing->low);
    }
    packing->loops.kernel =
        over_rows(packing, product->rows, low, tile_end(packing, packing->high), body);
    return block_of(arena, over_tiles(packing, first, packing->high, packing->loops.kernel));
}

/* ---- What fills no tile ---- */

/* DO `depth`: IF (the guard) DO the rows from `low` to `high`: the updates. */
static Block plain_updates(const Packing *packing, const Stmt *depth, const Expr *low,
                           const Expr *high, const Expr *column)
{
    Arena *arena = packing->arena;
    const Product *product = packing->product;
    Stmt *rows = over_rows(
        packing, product->rows, in_column(packing, low, column), in_column(packing, high, column),
        block_substitute(arena, product->updates, product->columns->loop.variable, column));
    const Expr *guard =
        product->guard ? in_column(packing, product->guard, column) : expr_logical(arena, true);
    Stmt *levels = loop_with_body(
        arena, depth, block_if(arena, NULL, guard, block_of(arena, rows), NO_STATEMENTS));

    g_ptr_array_add(packing->loops.updates, rows);
    return block_if(arena, NULL, loop_runs(arena, &rows->loop), block_of(arena, levels),
                    NO_STATEMENTS);
}

/* The group's updates in the source's order. */
static Block plain_group(const Packing *packing)
{
    Arena *arena = packing->arena;
    const Product *product = packing->product;
    const Expr *own = new_integer(packing, product->columns, "_LEFT");
    Block body = plain_updates(packing, over_slab(packing, product->depth, NO_STATEMENTS),
                               expr_max(arena, packing->block_start, loop_low(product->rows)),
                               expr_min(arena, packing->block_end, loop_high(product->rows)), own);

    return block_of(arena, loop_counting(arena, NULL, own->symbol, packing->columns[0],
                                         packing->columns[packing->tile_columns - 1], 1, body));
}

/* Runs `tiles` if the guard holds all through the group's slab. The rows are packed on the first
 * such run, since without one the source may not read them. */
static Block if_guard_holds(const Packing *packing, Block tiles, const Expr *packed)
{
    Arena *arena = packing->arena;
    const Expr *skips = new_integer(packing, packing->product->depth, "_SKIPS");
    Block block = NO_STATEMENTS, count = NO_STATEMENTS, once = pack_rows(packing);

    assign(packing, &block, skips, number(packing, 0));
    assign(packing, &count, skips, expr_plus(arena, skips, 1));
    count = block_if(arena, NULL, packing->product->guard, NO_STATEMENTS, count);
    block_add(
        arena, &block,
        over_group(packing, new_integer(packing, packing->product->columns, "_PLACE"), count));
    assign(packing, &once, packed, expr_logical(arena, true));
    once = block_if(arena, NULL, packed, NO_STATEMENTS, once);
    block_append(arena, &once, tiles);
    block_append(arena, &block,
                 block_if(arena, NULL, expr_binary(arena, OP_EQ, skips, number(packing, 0)), once,
                          plain_group(packing)));
    return block;
}

/* ---- The nest ---- */

/* Narrows the block to the rows that the group's first or last column has. */
static void find_edge(Packing *packing, Block *block)
{
    Arena *arena = packing->arena;
    const Stmt *rows = packing->product->rows;
    bool below = is_ragged_below(packing->product);
    const Expr **side = below ? &packing->low : &packing->high, *end = *side;
    const Expr *limit = below ? loop_low(rows) : loop_high(rows);
    const Expr *furthest = range_outermost(
        arena, limit, in_column(packing, limit, packing->columns[packing->tile_columns - 1]),
        below ? END_LOW : END_HIGH);

    *side = new_integer(packing, rows, "_EDGE");
    assign(packing, block, *side,
           range_outermost(arena, end, furthest, below ? END_HIGH : END_LOW));
}

static Block one_group(Packing *packing, const Expr *packed)
{
    Arena *arena = packing->arena;
    const Product *product = packing->product;
    const Stmt *columns = product->columns;
    Block block = NO_STATEMENTS;

    packing->columns[0] = counter(packing, columns);
    for (int q = 1; q < packing->tile_columns; q++) {
        packing->columns[q] = new_integer(packing, columns, arena_printf(arena, "%d", q + 1));
        assign(packing, &block, packing->columns[q],
               expr_min(arena, expr_plus(arena, packing->columns[0], q), loop_high(columns)));
    }
    packing->low = packing->block_start;
    packing->high = packing->block_end;
    if (product_is_ragged(product))
        find_edge(packing, &block);

    Block tiles = pack_columns(packing);

    block_append(arena, &tiles, register_tiles(packing));
    if (product->guard)
        tiles = if_guard_holds(packing, tiles, packed);
    if (product_is_ragged(product))
        tiles = block_if(arena, NULL, expr_binary(arena, OP_LE, packing->low, packing->high), tiles,
                         NO_STATEMENTS);
    block_append(arena, &block, tiles);
    return block;
}

static Stmt *over_blocks(Packing *packing)
{
    Arena *arena = packing->arena;
    const Product *product = packing->product;
    const Stmt *columns = product->columns;
    const Stmt *hull = bounds_swapped(arena, columns, product->rows, NO_STATEMENTS);
    const Expr *packed = NULL;
    Block body = NO_STATEMENTS;

    assign(packing, &body, packing->block_end,
           expr_min(arena, expr_plus(arena, packing->block_start, packing->block - 1),
                    loop_high(hull)));
    if (product->guard) {
        packed =
            expr_name(arena, unit_temporary(arena, packing->region->unit, "PACKED", LOGICAL_TYPE));
        assign(packing, &body, packed, expr_logical(arena, false));
    } else {
        block_append(arena, &body, pack_rows(packing));
    }
    block_add(arena, &body,
              loop_counting(arena, columns, columns->loop.variable, loop_low(columns),
                            loop_high(columns), packing->tile_columns, one_group(packing, packed)));
    return loop_counting(arena, NULL, packing->block_start->symbol, loop_low(hull), loop_high(hull),
                         packing->block, body);
}

static Stmt *over_slabs(Packing *packing)
{
    Arena *arena = packing->arena;
    const Stmt *depth = packing->product->depth;
    int64_t step = loop_step(depth);
    Block body = NO_STATEMENTS;

    assign(packing, &body, packing->slab_end,
           strip_end(arena, depth, packing->slab_start, packing->slab));
    block_add(arena, &body, over_blocks(packing));
    return loop_counting(arena, NULL, packing->slab_start->symbol, depth->loop.first,
                         depth->loop.last, step * packing->slab, body);
}

ProductLoops product_apply(Region *region, const Product *product, const Target *target)
{
    Arena *arena = region->arena;
    const Stmt *columns = product->columns, *rows = product->rows;
    Packing packing = {.region = region,
                       .arena = arena,
                       .product = product,
                       .operands = arena_array(arena, sizeof(Operand)),
                       .loops = {.updates = arena_list(arena), .copies = arena_list(arena)}};

    for (int i = 0; i < product->updates.count; i++)
        find_operands(&packing, product->updates.items[i]->assign.value, false);
    choose_sizes(&packing, target);
    packing.slab_start = new_integer(&packing, product->depth, NULL);
    packing.slab_end = new_integer(&packing, product->depth, "_END");
    packing.block_start = new_integer(&packing, rows, NULL);
    packing.block_end = new_integer(&packing, rows, "_END");
    packing.tile_start = new_integer(&packing, rows, "_TILE");

    const Expr *wide = integer_binary(arena, OP_GE, loop_trips(arena, &columns->loop),
                                      number(&packing, LEAST_COLUMNS));
    Block tiled = block_of(arena, over_slabs(&packing)), narrow = NO_STATEMENTS;

    if (wide->kind != EXPR_LOGICAL)
        narrow = block_of(
            arena, loop_with_body(arena, columns,
                                  plain_updates(&packing, product->depth, loop_low(rows),
                                                loop_high(rows), counter(&packing, columns))));
    region_replace(region, product->nest,
                   wide->kind == EXPR_LOGICAL ? tiled : block_if(arena, NULL, wide, tiled, narrow),
                   "pack");
    region_record(region, columns, "jam");
    region_record(region, rows, "tile");
    region_record(region, product->depth, "tile");
    return packing.loops;
}
