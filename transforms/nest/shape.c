/* What the nest transforms ask of a nest's shape, and the pieces that they share. */
#include "transforms/nest/shape.h"

#include "analysis/affine.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/walk.h"

/* ---- Loops ---- */

Stmt *block_only(Block block)
{
    Stmt *only = NULL;

    for (int i = 0; i < block.count; i++) {
        if (block.items[i]->kind == STMT_CONTINUE)
            continue;
        if (only)
            return NULL;
        only = block.items[i];
    }
    return only;
}

Stmt *loop_child(const Stmt *loop)
{
    Stmt *only = block_only(loop->loop.body);

    return only && only->kind == STMT_DO ? only : NULL;
}

Stmt *stmt_after(Block block, const Stmt *stmt)
{
    for (int i = 0; i < block.count; i++) {
        if (block.items[i] == stmt) {
            while (++i < block.count)
                if (block.items[i]->kind != STMT_CONTINUE)
                    return block.items[i];
            return NULL;
        }
        for (int k = 0; stmt_block(block.items[i], k); k++)
            if (block_contains(*stmt_block(block.items[i], k), stmt))
                return stmt_after(*stmt_block(block.items[i], k), stmt);
    }
    return NULL;
}

int64_t loop_step(const Stmt *loop)
{
    int64_t step = 0;

    return expr_integer_value(loop->loop.step, &step) ? step : 0;
}

/* Whether `high` surely exceeds `low` by less than `gap`. */
static bool lies_within(Arena *arena, const Expr *low, const Expr *high, int64_t gap)
{
    int64_t difference = 0;

    for (int i = 0;
         high->kind == EXPR_INTRINSIC && high->intrinsic == INTRINSIC_MIN && i < high->count; i++)
        if (lies_within(arena, low, high->operands[i], gap))
            return true;
    for (int i = 0;
         low->kind == EXPR_INTRINSIC && low->intrinsic == INTRINSIC_MAX && i < low->count; i++)
        if (lies_within(arena, low->operands[i], high, gap))
            return true;
    return affine_difference(arena, high, low, &difference) && difference < gap;
}

bool loop_has_fewer_trips(Arena *arena, const Stmt *loop, int64_t trips)
{
    int64_t count = 0;

    if (loop_constant_trips(arena, &loop->loop, &count))
        return count < trips;
    return loop_step(loop) != 0 && lies_within(arena, loop_low(loop), loop_high(loop), trips - 1);
}

bool bounds_mention(const Stmt *loop, const Symbol *variable)
{
    return expr_mentions(loop->loop.first, variable) || expr_mentions(loop->loop.last, variable) ||
           expr_mentions(loop->loop.step, variable);
}

const Expr *loop_low(const Stmt *loop)
{
    return loop_step(loop) > 0 ? loop->loop.first : loop->loop.last;
}

const Expr *loop_high(const Stmt *loop)
{
    return loop_step(loop) > 0 ? loop->loop.last : loop->loop.first;
}

Stmt *loop_between(Arena *arena, const Stmt *loop, const Expr *low, const Expr *high, Block body)
{
    return loop_step(loop) > 0 ? loop_with_range(arena, loop, low, high, body)
                               : loop_with_range(arena, loop, high, low, body);
}

Stmt *loop_counting(Arena *arena, const Stmt *from, const Symbol *variable, const Expr *first,
                    const Expr *last, int64_t step, Block body)
{
    return stmt_do(arena, from,
                   (Loop){.variable = variable,
                          .first = first,
                          .last = last,
                          .step = expr_integer(arena, variable->type, step),
                          .body = body});
}

GPtrArray *loops_between(const Region *region, const Stmt *outer, const Stmt *inner)
{
    GPtrArray *path = region_loops_around(region, inner);

    g_ptr_array_add(path, (void *)inner);
    while (path->pdata[0] != outer)
        g_ptr_array_remove_index(path, 0);
    return path;
}

Stmt *stmt_unknown(Arena *arena, const Expr *scalar)
{
    return stmt_assign(arena, NULL, scalar, scalar);
}

bool stmt_is_unknown(const Stmt *stmt)
{
    return stmt->kind == STMT_ASSIGN && !stmt->span.file &&
           expr_equal(stmt->assign.target, stmt->assign.value);
}

Stmt *region_enclose(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    Stmt *enclosure =
        stmt_if(arena, NULL, expr_logical(arena, true), block_of(arena, loop), NO_STATEMENTS);

    region_replace(region, loop, block_of(arena, enclosure), NULL);
    return enclosure;
}

void region_disclose(Region *region, Stmt *enclosure)
{
    region_replace(region, enclosure, enclosure->branch.then, NULL);
}

/* ---- Variables ---- */

Symbol *loop_temporary(Region *region, const Stmt *loop, const char *suffix)
{
    const Symbol *variable = loop->loop.variable;
    const char *stem =
        arena_printf(region->arena, "%s%s", variable->name, suffix ? suffix : variable->name);

    return unit_temporary(region->arena, region->unit, stem,
                          type_common(variable->type, INTEGER_TYPE));
}

Symbol *region_array(Region *region, const char *stem, Type type, int rank, const int *extents)
{
    Arena *arena = region->arena;
    Symbol *array = unit_temporary(arena, region->unit, stem, type);
    Dimension *dimensions = NEW_ARRAY(arena, Dimension, rank);

    for (int d = 0; d < rank; d++)
        dimensions[d] = (Dimension){expr_integer(arena, INTEGER_TYPE, 1),
                                    expr_integer(arena, INTEGER_TYPE, extents[d])};
    array->rank = rank;
    array->dimensions = dimensions;
    return array;
}

typedef struct {
    Arena *arena;
    const Symbol *variable, *stand_in;
    const Expr *layer; /* a last subscript for the stand-in; or NULL */
} Renaming;

static const Expr *rename_reference(const Expr *expr, void *data)
{
    const Renaming *renaming = data;

    if (!expr_is_reference(expr) || expr->symbol != renaming->variable)
        return NULL;

    Expr *renamed = arena_copy(renaming->arena,
                               expr_rewrite_operands(renaming->arena, expr, rename_reference, data),
                               sizeof *expr);

    if (renaming->layer) {
        const Expr **subscripts = NEW_ARRAY(renaming->arena, const Expr *, expr->count + 1);

        for (int d = 0; d <= expr->count; d++)
            subscripts[d] = d < expr->count ? renamed->operands[d] : renaming->layer;
        return expr_element(renaming->arena, renaming->stand_in, subscripts);
    }
    renamed->symbol = renaming->stand_in;
    return renamed;
}

static bool rename_counter(Stmt *stmt, void *data)
{
    const Renaming *renaming = data;

    if (stmt->kind == STMT_DO && stmt->loop.variable == renaming->variable)
        stmt->loop.variable = renaming->stand_in;
    return true;
}

Block block_in_layer(Arena *arena, Block block, const Symbol *array, const Symbol *stack,
                     const Expr *layer)
{
    return block_copy(arena, block, rename_reference, &(Renaming){arena, array, stack, layer});
}

Block block_renamed(Arena *arena, Block block, const Symbol *variable, const Symbol *stand_in)
{
    Renaming renaming = {arena, variable, stand_in, NULL};
    Block copy = block_copy(arena, block, rename_reference, &renaming);

    block_walk(copy, rename_counter, &renaming);
    return copy;
}

bool block_sets(Arena *arena, Block block, const Symbol *scalar, StmtKind kind)
{
    GArray *accesses = accesses_of(arena, block);

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (access->variable == scalar && access->write && access->stmt->kind == kind)
            return true;
    }
    return false;
}

Verdict scalar_check_private(const Region *region, const Stmt *loop, const Symbol *scalar)
{
    if (read_before_written(loop->loop.body, scalar))
        return blame_variable(scalar, decline(region->arena, loop->span,
                                              "%s carries a value from one trip to the next",
                                              scalar->name));
    if (live_after(region, loop, scalar))
        return blame_variable(scalar,
                              decline(region->arena, loop->span,
                                      "the last value of %s is read afterwards", scalar->name));
    return allow();
}

Verdict counter_check_free(const Region *region, const Stmt *nest, const Stmt *loop)
{
    if (live_after(region, nest, loop->loop.variable))
        return decline(region->arena, loop->span, "the last value of %s is read afterwards",
                       loop->loop.variable->name);
    return allow();
}

/* ---- Elements ---- */

Stride element_stride(Arena *arena, const Expr *element, const Symbol *variable)
{
    for (int d = 1; d < element->count; d++)
        if (expr_mentions(element->operands[d], variable))
            return STRIDE_FAR;

    const Expr *slope = affine_slope(arena, element->operands[0], variable);
    int64_t value = 0;

    if (!slope || !expr_integer_value(slope, &value) || ABS(value) > 1)
        return STRIDE_FAR;
    return value == 0 ? STRIDE_NONE : STRIDE_UNIT;
}

GPtrArray *block_elements(Arena *arena, Block block)
{
    g_autoptr(Arena) scratch = arena_new();
    GArray *accesses = accesses_of(scratch, block);
    GPtrArray *elements = arena_list(arena);

    for (guint i = 0; i < accesses->len; i++) {
        Access *access = &g_array_index(accesses, Access, i);
        guint k = 0;

        if (!access->expr || access->expr->kind != EXPR_ELEMENT)
            continue;
        while (k < elements->len &&
               !same_element(scratch, ((const Access *)elements->pdata[k])->expr, access->expr))
            k++;
        if (k == elements->len)
            g_ptr_array_add(elements, arena_copy(arena, access, sizeof *access));
        else if (access->write)
            *(Access *)elements->pdata[k] = *access;
    }
    return elements;
}

int far_references(Arena *arena, const Stmt *inner, const Symbol *variable)
{
    GPtrArray *elements = block_elements(arena, inner->loop.body);
    int count = 0;

    for (guint i = 0; i < elements->len; i++)
        count += element_stride(arena, ((const Access *)elements->pdata[i])->expr, variable) ==
                 STRIDE_FAR;
    return count;
}

/* ---- Dependences ---- */

const Access *crossed_element(Arena *arena, const Stmt *outer, const Stmt *inner)
{
    GPtrArray *elements = block_elements(arena, inner->loop.body);

    for (guint i = 0; i < elements->len; i++) {
        const Access *access = elements->pdata[i];

        if (element_stride(arena, access->expr, inner->loop.variable) == STRIDE_FAR &&
            element_stride(arena, access->expr, outer->loop.variable) == STRIDE_UNIT)
            return access;
    }
    return NULL;
}

bool is_chained(const Region *region, const Stmt *inner)
{
    const DepGraph *graph = dependences_of(region, inner, DEPS_ARRAYS);
    GPtrArray *written = variables_written(region->arena, inner->loop.body);

    for (guint i = 0; i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];

        if (dep->kind == DEP_TRUE && dep_carried_by(dep, inner))
            return true;
    }
    for (guint i = 0; i < written->len; i++) {
        const Symbol *scalar = written->pdata[i];

        if (scalar->rank == 0 && read_before_written(inner->loop.body, scalar))
            return true;
    }
    return false;
}

Verdict decline_reversal(Arena *arena, const Dependence *dep, const char *change)
{
    return blame_dependence(dep, decline(arena, access_span(dep->sink), "%s would reverse %s",
                                         change, dep_describe(arena, dep)));
}

bool dep_within_trip(const Dependence *dep, const Stmt *loop)
{
    for (int level = 0; level < dep->depth; level++) {
        if (!(dep->levels[level].direction & DIR_EQUAL))
            return false;
        if (dep->levels[level].loop == loop)
            break;
    }
    return true;
}
