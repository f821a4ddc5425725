/* Cures for the scalars that stand between the loops of a nest and keep it from being perfect.
 *
 *     T = ALPHA*B(L,J)                     DO I = 1, M
 *     DO I = 1, M                   to        C(I,J) = C(I,J) + ALPHA*B(L,J)*A(I,L)
 *        C(I,J) = C(I,J) + T*A(I,L)
 *
 *     SUM = 0                              C(I,J) = 0
 *     DO K = 1, N                   to     DO K = 1, N
 *        SUM = SUM + ...                      C(I,J) = C(I,J) + ...
 *     C(I,J) = SUM                                                      */
#include "transforms/nest/transforms.h"

#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/references.h"
#include "transforms/nest/variables.h"

static const Stmt *loop_around(const Region *region, const Stmt *stmt)
{
    GPtrArray *loops = region_loops_around(region, stmt);

    return loops->pdata[loops->len - 1];
}

/* Whether a dependence leads from a statement of `sources` to one of `sinks` within a trip. */
static bool joined_within_trip(const Region *region, const Stmt *loop, Block sources, Block sinks,
                               const Symbol *array)
{
    const DepGraph *graph = dependences_of(region, loop, DEPS_ARRAYS);

    for (guint i = 0; i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];

        if (dep->sink->write && (!array || dep->sink->variable == array) &&
            dep_within_trip(dep, loop) && block_contains(sources, dep->source->stmt) &&
            block_contains(sinks, dep->sink->stmt))
            return true;
    }
    return false;
}

bool value_holds_in(const Region *region, const Stmt *stmt, const Expr *value, Block block)
{
    Arena *arena = region->arena;

    if (expr_is_invariant(value, variables_written(arena, block)))
        return true;
    if (!expr_is_invariant(value, scalars_written(arena, block)))
        return false;

    const Stmt *loop = loop_around(region, stmt);
    const DepGraph *graph = dependences_of(region, loop, DEPS_ARRAYS);

    for (guint i = 0; i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];

        if (dep->source->stmt == stmt && dep->kind == DEP_ANTI && dep_within_trip(dep, loop) &&
            block_contains(block, dep->sink->stmt))
            return false;
    }
    return true;
}

static bool sets_scalar(const Stmt *stmt)
{
    return stmt->kind == STMT_ASSIGN && stmt->assign.target->kind == EXPR_NAME &&
           is_lone_scalar(stmt->assign.target->symbol) &&
           !expr_mentions(stmt->assign.value, stmt->assign.target->symbol);
}

/* Puts `made` in the place of the statements `old`, which stand together. */
static void replace_run(Region *region, Block old, Block made, const char *transform)
{
    const Stmt *loop = loop_around(region, old.items[0]);

    for (int i = 0; i < old.count; i++)
        region_replace(region, old.items[i], i == 0 ? made : NO_STATEMENTS, NULL);
    region_record(region, loop, transform);
}

/* The statements after the one at `start`, up to the last that may read its scalar. */
static Block uses_of(const Region *region, Block block, int start)
{
    const Symbol *scalar = block.items[start]->assign.target->symbol;
    int end = start;

    while (end < block.count && live_after(region, block.items[end], scalar))
        end++;
    return end < block.count ? block_slice(block, start + 1, end + 1) : NO_STATEMENTS;
}

/* A value that costs more than a multiplication or two is better computed once. */
static bool is_cheap(const Expr *value)
{
    if (value->kind == EXPR_CALL || value->kind == EXPR_INTRINSIC ||
        (value->kind == EXPR_BINARY && (value->op == OP_DIVIDE || value->op == OP_POWER)))
        return value->type.base == TYPE_INTEGER && expr_is_pure(value);
    for (int i = 0; i < value->count; i++)
        if (!is_cheap(value->operands[i]))
            return false;
    return true;
}

static bool forward(Region *region, Block block, int start)
{
    Arena *arena = region->arena;
    const Stmt *set = block.items[start];
    const Symbol *scalar = set->assign.target->symbol;
    const Expr *value = set->assign.value;
    Block uses = uses_of(region, block, start);

    if (uses.count == 0 || !is_cheap(value) || list_has(variables_written(arena, uses), scalar) ||
        !value_holds_in(region, set, value, uses))
        return false;
    replace_run(region, block_slice(block, start, start + 1 + uses.count),
                block_substitute(arena, uses, scalar, value), "substitute");
    return true;
}

/* T = ...; A(I,K) = T; and then T is read, while the element still holds it. */
static bool read_from_element(Region *region, Block block, int start)
{
    Arena *arena = region->arena;
    const Stmt *set = block.items[start];
    Block uses = uses_of(region, block, start);
    const Stmt *store = uses.count > 1 ? uses.items[0] : NULL;

    if (!store || store->kind != STMT_ASSIGN || store->assign.target->kind != EXPR_ELEMENT ||
        !expr_equal(store->assign.value, set->assign.target) ||
        !type_equal(store->assign.target->type, set->assign.target->type))
        return false;

    const Expr *element = store->assign.target;
    const Symbol *scalar = set->assign.target->symbol;
    Block later = block_slice(uses, 1, uses.count);
    GPtrArray *written = variables_written(arena, uses);

    for (int d = 0; d < element->count; d++)
        if (!expr_is_invariant(element->operands[d], written) ||
            expr_mentions(element->operands[d], scalar))
            return false;
    if (list_has(written, scalar) || !block_has(later, STMT_DO) ||
        joined_within_trip(region, loop_around(region, store), block_slice(uses, 0, 1), later,
                           NULL))
        return false;

    Block made = block_of(arena, stmt_assign(arena, store, element, set->assign.value));

    block_append(arena, &made, block_substitute(arena, later, scalar, element));
    replace_run(region, block_slice(block, start, start + 1 + uses.count), made, "substitute");
    return true;
}

static bool store_early(Region *region, Block block, int start)
{
    Arena *arena = region->arena;
    const Symbol *scalar = block.items[start]->assign.target->symbol;
    Block uses = uses_of(region, block, start);
    const Stmt *store = uses.count > 0 ? uses.items[uses.count - 1] : NULL;

    if (!store || store->kind != STMT_ASSIGN || store->assign.target->kind != EXPR_ELEMENT ||
        !type_equal(store->assign.target->type, scalar->type) || !block_has(uses, STMT_DO))
        return false;

    const Expr *element = store->assign.target;
    Block whole = block_slice(block, start, start + 1 + uses.count);
    GPtrArray *written = variables_written(arena, whole);

    if (!element_is_fixed(element, written) || block_sets(arena, uses, scalar, STMT_DO) ||
        expr_mentions(store->assign.value, element->symbol) ||
        joined_within_trip(region, loop_around(region, store), uses,
                           block_slice(uses, uses.count - 1, uses.count), element->symbol))
        return false;

    Block made = block_substitute(arena, whole, scalar, element), kept = NO_STATEMENTS;

    for (int i = 0; i < made.count; i++)
        if (made.items[i]->kind != STMT_ASSIGN ||
            !expr_equal(made.items[i]->assign.target, made.items[i]->assign.value))
            block_add(arena, &kept, made.items[i]);
    replace_run(region, whole, kept, "expand");
    return true;
}

typedef bool Cure(Region *region, Block block, int start);

static void cure_block(Region *region, const Block *block, Cure *cure)
{
    for (int i = 0; i < block->count; i++) {
        while (i < block->count && sets_scalar(block->items[i]) && cure(region, *block, i))
            continue;
        for (int k = 0; i < block->count && stmt_block(block->items[i], k); k++)
            cure_block(region, stmt_block(block->items[i], k), cure);
    }
}

static void cure_loop(Region *region, Stmt *loop, Cure *cure)
{
    Block body = loop->loop.body;

    if (loop_check_plain(region, loop).allowed && !block_has(body, STMT_EXIT) &&
        !block_has(body, STMT_CYCLE) && !block_has(body, STMT_WHILE))
        cure_block(region, &loop->loop.body, cure);
}

void scalars_forward(Region *region, Stmt *loop)
{
    cure_loop(region, loop, read_from_element);
    cure_loop(region, loop, forward);
}

void scalars_store_early(Region *region, Stmt *loop)
{
    cure_loop(region, loop, store_early);
}

/* The place of a trip within its strip, from 1. `strips` is the loop over the strips. */
static const Expr *place_in_strip(Arena *arena, const Stmt *loop, const Stmt *strips)
{
    const Expr *now = expr_name(arena, loop->loop.variable);
    const Expr *start = expr_name(arena, strips->loop.variable);
    int64_t step = loop_step(loop);
    const Expr *offset =
        expr_binary(arena, OP_SUBTRACT, step > 0 ? now : start, step > 0 ? start : now);

    return expr_plus(
        arena, expr_binary(arena, OP_DIVIDE, offset, expr_integer(arena, now->type, ABS(step))), 1);
}

void scalar_expand_in_tile(Region *region, Stmt *tile, const Symbol *scalar, int size)
{
    Arena *arena = region->arena;
    GPtrArray *around = region_loops_around(region, tile);
    Stmt *inner = loop_child(tile), *last = inner ? inner : tile;
    const Expr *places[] = {place_in_strip(arena, last, around->pdata[around->len - 1]), NULL};

    if (inner)
        places[1] = place_in_strip(arena, tile, around->pdata[around->len - 2]);

    const Symbol *array = region_array(region, arena_printf(arena, "%s_TILE", scalar->name),
                                       scalar->type, inner ? 2 : 1, (int[]){size, size});

    replace_run(
        region, last->loop.body,
        block_substitute(arena, last->loop.body, scalar, expr_element(arena, array, places)),
        "expand");
}

/* Whether a statement of the block, or of an IF in it, reads what an earlier one has left. */
static bool passes_within(Block block, const Symbol *scalar)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        if (read_before_written(block_slice(block, i, block.count), scalar) ||
            (stmt->kind == STMT_IF && block_has(stmt->branch.then, STMT_DO) &&
             passes_within(stmt->branch.then, scalar)))
            return true;
    }
    return false;
}

Verdict scalars_expand_in_tile(Region *region, Stmt *tile, int size)
{
    Arena *arena = region->arena;
    const Stmt *last = loop_child(tile) ? loop_child(tile) : tile;
    GPtrArray *written = scalars_written(arena, last->loop.body);

    for (guint i = 0; i < written->len; i++) {
        const Symbol *scalar = written->pdata[i];

        if (block_sets(arena, last->loop.body, scalar, STMT_DO))
            continue;

        Verdict verdict = scalar_check_own(region, last, scalar, NO_STATEMENTS);

        if (!verdict.allowed)
            return verdict;
        if (passes_within(last->loop.body, scalar))
            scalar_expand_in_tile(region, tile, scalar, size);
    }
    return allow();
}

void array_expand_in_strip(Region *region, Stmt *strips, const Symbol *array, int size)
{
    Arena *arena = region->arena;
    const Stmt *loop = loop_child(strips);
    const Symbol *expanded = region_stack(
        region, array, "_STRIP",
        (Dimension){expr_integer(arena, INTEGER_TYPE, 1), expr_integer(arena, INTEGER_TYPE, size)});

    replace_run(region, loop->loop.body,
                block_in_layer(arena, loop->loop.body, array, expanded,
                               place_in_strip(arena, loop, strips)),
                "expand");
}
