#include "transforms/nest/variables.h"

#include "analysis/access.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/walk.h"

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

GPtrArray *scalars_written(Arena *arena, Block block)
{
    GPtrArray *written = variables_written(arena, block);

    for (guint i = written->len; i-- > 0;)
        if (((const Symbol *)written->pdata[i])->rank > 0)
            g_ptr_array_remove_index(written, i);
    return written;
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

Verdict counter_check_free(const Region *region, const Stmt *nest, const Stmt *loop)
{
    if (live_after(region, nest, loop->loop.variable))
        return decline(region->arena, loop->span, "%s is read after the loop",
                       loop->loop.variable->name);
    return allow();
}
