/* Recognizing a product: which loop plays which part, and whether they may be tiled. */
#include "transforms/nest/product.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/references.h"
#include "transforms/nest/transforms.h"
#include "transforms/nest/variables.h"

enum { MOST_UPDATES = 4, LEAST_TRIPS = 8 };

static bool varies(const Expr *expr, const Stmt *loop)
{
    return expr_mentions(expr, loop->loop.variable);
}

static bool find_updates(Arena *arena, Block body, Product *product)
{
    const Stmt *only = block_only(body);

    if (only && only->kind == STMT_IF && block_size(only->branch.otherwise) == 0) {
        product->guard = only->branch.condition;
        body = only->branch.then;
    }
    for (int i = 0; i < body.count; i++) {
        const Stmt *stmt = body.items[i];
        const Expr *target = stmt->kind == STMT_ASSIGN ? stmt->assign.target : NULL;
        guint k = 0;

        if (stmt->kind == STMT_CONTINUE)
            continue;
        if (!target || target->kind != EXPR_ELEMENT || !expr_is_pure(stmt->assign.value) ||
            (target->type.base != TYPE_REAL && target->type.base != TYPE_INTEGER))
            return false;
        while (k < product->targets->len &&
               !same_element(arena, product->targets->pdata[k], target))
            k++;
        if (k == product->targets->len)
            g_ptr_array_add(product->targets, (void *)target);
        block_add(arena, &product->updates, body.items[i]);
    }
    return product->updates.count > 0 && product->updates.count <= MOST_UPDATES;
}

static bool assign_parts(Arena *arena, const Stmt *const loops[3], Product *product)
{
    for (guint i = 0; i < product->targets->len; i++) {
        const Stmt *parts[STRIDE_FAR + 1] = {NULL};

        for (int k = 0; k < 3; k++)
            parts[element_stride(arena, product->targets->pdata[i], loops[k]->loop.variable)] =
                loops[k];
        if (!parts[STRIDE_NONE] || !parts[STRIDE_UNIT] || !parts[STRIDE_FAR] ||
            (i > 0 &&
             (parts[STRIDE_NONE] != product->depth || parts[STRIDE_UNIT] != product->rows)))
            return false;
        product->depth = parts[STRIDE_NONE];
        product->rows = parts[STRIDE_UNIT];
        product->columns = parts[STRIDE_FAR];
    }
    return true;
}

/* A tile pays if each column reuses what is read for the rows, and nothing is read just once. */
static bool has_reuse(Arena *arena, const Product *product)
{
    GPtrArray *elements = block_elements(arena, product->updates);
    bool reused = false;

    for (guint i = 0; i < elements->len; i++) {
        const Expr *element = ((const Access *)elements->pdata[i])->expr;

        if (!varies(element, product->rows) || !varies(element, product->depth))
            continue;
        if (varies(element, product->columns))
            return false;
        reused = true;
    }
    return reused;
}

bool product_pattern(Arena *arena, const Stmt *const loops[3], Product *product)
{
    *product = (Product){.nest = loops[0], .targets = arena_list(arena)};
    for (int k = 0; k < 3; k++)
        if (ABS(loop_step(loops[k])) != 1 || loop_has_fewer_trips(arena, loops[k], LEAST_TRIPS))
            return false;
    return find_updates(arena, loops[2]->loop.body, product) &&
           assign_parts(arena, loops, product) && has_reuse(arena, product) &&
           !(product->guard && varies(product->guard, product->rows));
}

static int count_mentions(const Expr *expr, const Symbol *variable)
{
    int count = expr->kind == EXPR_NAME && expr->symbol == variable;

    for (int i = 0; i < expr->count; i++)
        count += count_mentions(expr->operands[i], variable);
    return count;
}

/* A tile reads the operands of all its columns, which the source does only for those that have a
 * row. Swapping the loops there and back leaves just those. */
static bool drop_empty_columns(Arena *arena, Product *product)
{
    const Stmt *columns = product->columns;

    if (!bounds_can_swap(arena, columns, product->rows))
        return false;

    const Stmt *rows = bounds_swapped(arena, columns, product->rows, NO_STATEMENTS);

    if (!bounds_can_swap(arena, rows, loop_child(rows)))
        return false;
    product->columns = bounds_swapped(arena, rows, loop_child(rows), NO_STATEMENTS);
    return true;
}

/* The depth's bounds stand still, and one limit of the rows at most follows the column. */
static bool settle_bounds(Arena *arena, Product *product)
{
    const Symbol *row = product->rows->loop.variable, *column = product->columns->loop.variable;
    const Symbol *level = product->depth->loop.variable;

    if (bounds_mention(product->depth, row) || bounds_mention(product->depth, column) ||
        bounds_mention(product->rows, level) || bounds_mention(product->columns, level))
        return false;
    if (bounds_mention(product->columns, row)) {
        if (!bounds_can_swap(arena, product->rows, product->columns))
            return false;
        product->columns = bounds_swapped(arena, product->rows, product->columns, NO_STATEMENTS);
        product->rows = loop_child(product->columns);
    }

    const Loop *rows = &product->rows->loop;

    return count_mentions(rows->first, column) + count_mentions(rows->last, column) <= 1 &&
           (!product_is_ragged(product) || drop_empty_columns(arena, product));
}

bool product_is_ragged(const Product *product)
{
    return bounds_mention(product->rows, product->columns->loop.variable);
}

/* Whether the updates would do no harm for a row and a column that the source does not pair. */
static bool may_overrun(const Expr *expr, const Product *product, Arena *arena)
{
    if (!varies(expr, product->rows) || !varies(expr, product->columns))
        return true;
    for (guint i = 0; i < product->targets->len; i++)
        if (same_element(arena, expr, product->targets->pdata[i]))
            return true;
    if (expr->kind == EXPR_ELEMENT || expr->kind == EXPR_CALL ||
        (expr->type.base == TYPE_INTEGER && expr_divides(expr)))
        return false;
    for (int i = 0; i < expr->count; i++)
        if (!may_overrun(expr->operands[i], product, arena))
            return false;
    return true;
}

/* Only a target may be written, and only its own updates may touch it. */
static Verdict check_dependences(const Region *region, const Stmt *const loops[3],
                                 const Product *product)
{
    const DepGraph *graph = dependences_of(region, loops[0], DEPS_ARRAYS);

    for (guint i = 0; i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];
        bool own =
            dep->depth == 3 && same_element(region->arena, dep->source->expr, dep->sink->expr);

        for (int k = 0; own && k < 3; k++)
            own = loops[k] == product->depth || dep->levels[k].direction == DIR_EQUAL;
        if (!own)
            return decline_reversal(region->arena, dep, "a register tile");
    }
    return allow();
}

Verdict product_check(const Region *region, const Stmt *nest, Product *product)
{
    Arena *arena = region->arena;
    const Stmt *middle = loop_child(nest);
    const Stmt *loops[] = {nest, middle, middle ? loop_child(middle) : NULL};
    Verdict verdict = allow();

    if (!loops[2] || !product_pattern(arena, loops, product))
        return decline(arena, nest->span, "it is not three loops that update each element in turn");
    for (int k = 0; k < 3 && verdict.allowed; k++) {
        verdict = loop_check_plain(region, loops[k]);
        if (verdict.allowed)
            verdict = counter_check_free(region, nest, loops[k]);
        if (k > 0 &&
            !(expr_is_harmless(loops[k]->loop.first) && expr_is_harmless(loops[k]->loop.last) &&
              expr_is_invariant(loop_trips(arena, &loops[k]->loop),
                                variables_written(arena, product->updates))))
            verdict = decline(arena, loops[k]->span, "its bounds cannot be moved");
    }
    if (verdict.allowed && !settle_bounds(arena, product))
        return decline(arena, nest->span, "the loops' bounds follow one another");
    for (int i = 0; verdict.allowed && product_is_ragged(product) && i < product->updates.count;
         i++)
        if (!may_overrun(product->updates.items[i]->assign.value, product, arena))
            return decline(arena, product->updates.items[i]->span,
                           "a tile would run this beyond the edge of the triangle");
    return verdict.allowed ? check_dependences(region, loops, product) : verdict;
}
