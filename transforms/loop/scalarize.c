/* Array contraction: a work array whose elements each live for one trip becomes a scalar.
 *
 *     DO I = 1, N                   DO I = 1, N
 *       T(I) = A(I) - B(I)    =>      T2 = A(I) - B(I)
 *       C(I) = T(I)*T(I)              C(I) = T2*T2 */
#include "analysis/access.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

/* The one element that a trip touches, if the first thing that it does with it is to set it. */
static const Expr *passing_element(Arena *arena, Block body, const Symbol *array)
{
    const GArray *accesses = accesses_of(arena, body);
    const GPtrArray *written = variables_written(arena, body);
    const Expr *element = NULL;

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (!variables_overlap(access->variable, array))
            continue;
        if (!access->certain || !access->expr || access->variable != array)
            return NULL;
        if (!element && (!access->write || body.items[block_place(body, access->stmt)] != access->stmt))
            return NULL;
        element = element ? element : access->expr;
        if (!same_element(arena, element, access->expr))
            return NULL;
    }
    for (int d = 0; element && d < element->count; d++)
        if (!expr_is_invariant(element->operands[d], written))
            return NULL;
    return element;
}

/* Of Symbol. */
static GPtrArray *needless_arrays(const Region *region, const Stmt *loop)
{
    const GPtrArray *written = variables_written(region->arena, loop->loop.body);
    GPtrArray *arrays = arena_list(region->arena);

    for (guint i = 0; i < written->len; i++) {
        const Symbol *array = written->pdata[i];

        if (array->rank > 0 && !array->dummy && !array->storage &&
            array->type.base != TYPE_CHARACTER &&
            passing_element(region->arena, loop->loop.body, array) &&
            !live_after(region, loop, array))
            g_ptr_array_add(arrays, (void *)array);
    }
    return arrays;
}

Verdict scalarize_check(const Region *region, const Stmt *loop)
{
    Verdict verdict = loop_check_plain(region, loop);

    if (verdict.allowed && needless_arrays(region, loop)->len == 0)
        return decline(region->arena, loop->span,
                       "no local array holds values that only their own trip reads");
    return verdict;
}

typedef struct {
    const Symbol *array;
    const Expr *scalar;
} Contraction;

static const Expr *contract(const Expr *expr, void *data)
{
    const Contraction *contraction = data;

    return expr->kind == EXPR_ELEMENT && expr->symbol == contraction->array ? contraction->scalar
                                                                            : NULL;
}

void scalarize_apply(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    const GPtrArray *arrays = needless_arrays(region, loop);
    Block body = loop->loop.body;

    for (guint i = 0; i < arrays->len; i++) {
        const Symbol *array = arrays->pdata[i];
        const Symbol *scalar = unit_temporary(arena, region->unit, array->name, array->type);

        body = block_copy(arena, body, contract, &(Contraction){array, expr_name(arena, scalar)});
    }
    region_replace(region, loop, block_of(arena, loop_with_body(arena, loop, body)), "scalarize");
}
