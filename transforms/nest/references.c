#include "transforms/nest/references.h"

#include "analysis/affine.h"
#include "analysis/liveness.h"
#include "frontend/walk.h"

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
