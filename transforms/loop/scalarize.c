/* Array contraction: a work array whose elements each live for one trip becomes a scalar.
 *
 *     DO I = 1, N                   DO I = 1, N
 *       T(I) = A(I) - B(I)    =>      T2 = A(I) - B(I)
 *       C(I) = T(I)*T(I)              C(I) = T2*T2 */
#include "analysis/access.h"
#include "analysis/liveness.h"
#include "analysis/survey.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

/* If a trip touches one element only, and starts by setting it: that store. */
static const Access *passing_store(Arena *arena, Block body, const Symbol *array)
{
    const GArray *accesses = accesses_of(arena, body);
    const GPtrArray *written = variables_written(arena, body);
    const Access *store = NULL;

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (access->variable != array)
            continue;
        store = store ? store : access;
        if (!access->certain || !same_element(arena, store->expr, access->expr))
            return NULL;
    }
    if (!store || !store->write || body.items[block_place(body, store->stmt)] != store->stmt)
        return NULL;
    return element_is_fixed(store->expr, written) ? store : NULL;
}

static bool list_source(Stmt *stmt, void *sources)
{
    list_include(sources, stmt_source(stmt));
    return true;
}

/* Array statements over one section touch the same elements, though their bounds may not show it.
 * If the loop holds all the unit's statements that read the array, none sees an older value. */
static bool serves_only(const Region *region, const Stmt *loop, const Access *store)
{
    Arena *arena = region->arena;
    const GArray *in_region = accesses_of(arena, region->body);
    const GArray *in_unit = survey_accesses(region->facts, region->unit, store->variable);
    GPtrArray *sources = arena_list(arena);

    for (guint i = 0; i < in_region->len; i++) {
        const Access *access = &g_array_index(in_region, Access, i);

        if (access->variable == store->variable && !block_contains(loop->loop.body, access->stmt))
            return false;
    }
    block_walk(loop->loop.body, list_source, sources);
    for (guint i = 0; i < in_unit->len; i++) {
        const Access *access = &g_array_index(in_unit, Access, i);

        if (!access->write &&
            !(list_has(sources, stmt_source(access->stmt)) && same_section(arena, access, store)))
            return false;
    }
    return true;
}

static bool is_own_array(const Symbol *array)
{
    return array->rank > 0 && !array->dummy && !array->result && !array->storage && !array->part &&
           !variable_is_entangled(array) && array->type.base != TYPE_CHARACTER;
}

/* Of Symbol. */
static GPtrArray *needless_arrays(const Region *region, const Stmt *loop)
{
    const GPtrArray *written = variables_written(region->arena, loop->loop.body);
    GPtrArray *arrays = arena_list(region->arena);

    for (guint i = 0; i < written->len; i++) {
        const Symbol *array = written->pdata[i];
        const Access *store =
            is_own_array(array) ? passing_store(region->arena, loop->loop.body, array) : NULL;

        if (store && (!live_after(region, loop, array) || serves_only(region, loop, store)))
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
