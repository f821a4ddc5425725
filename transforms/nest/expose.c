/* Finding a product in a nest as it is really written: with temporaries, sums in scalars, work
 * vectors, other statements between its loops, and triangular bounds. */
#include "transforms/nest/product.h"

#include "analysis/liveness.h"
#include "analysis/private.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/references.h"
#include "transforms/nest/transforms.h"
#include "transforms/nest/work.h"

enum {
    SUM_TILE = 180, /* trips of two loops, whose sums fit on the stack */
    WORK_STRIP = 96,
    MOST_WORK_VECTOR = 1024,
};

static bool has_pattern(const Region *region, const GPtrArray *path)
{
    return path->len == 3 &&
           product_pattern(region->arena, (const Stmt *const *)path->pdata, &(Product){0});
}

/* The nest, if it is one; else NULL. */
static Stmt *if_product(const Region *region, Stmt *nest)
{
    return nest && product_check(region, nest, &(Product){0}).allowed ? nest : NULL;
}

/* The scalar that the innermost loop's only statement sums into, if it has one. */
static const Symbol *lone_sum(const Stmt *inner)
{
    const Stmt *update = block_only(inner->loop.body);

    return update && update->kind == STMT_ASSIGN && update->assign.target->kind == EXPR_NAME
               ? update->assign.target->symbol
               : NULL;
}

/* DO J; DO I; T = 0; DO K; T = T + ...; C(I,J) = ... T ...: the sums of a tile are kept apart. */
static Stmt *expand_sum(Region *region, Stmt *outer, const GPtrArray *path)
{
    const Symbol *sum = lone_sum(heaviest_loop(region, outer));

    if (!sum || loop_child(outer) != path->pdata[1] ||
        !scalar_check_own(region, path->pdata[1], sum, NO_STATEMENTS).allowed ||
        !tile_check(region, outer, SUM_TILE).allowed)
        return NULL;
    outer = tile_apply(region, outer, SUM_TILE);
    scalar_expand_in_tile(region, outer, sum, SUM_TILE);
    return outer;
}

/* A work vector that each trip of `outer` fills for `inner` becomes a matrix for a strip of trips.
 */
static Stmt *expand_work_vector(Region *region, Stmt *outer, const Stmt *inner)
{
    GPtrArray *elements = block_elements(region->arena, inner->loop.body);
    GPtrArray *written = variables_written(region->arena, outer->loop.body);

    for (guint i = 0; i < elements->len; i++) {
        const Symbol *array = ((const Access *)elements->pdata[i])->variable;
        int64_t length = array->rank == 1 && !array->dummy ? symbol_elements(array) : 0;

        if (length < 2 || length > MOST_WORK_VECTOR || !list_has(written, array) ||
            loop_child(outer) || !tile_check(region, outer, WORK_STRIP).allowed ||
            !array_is_private(region, outer, array) || live_after(region, outer, array))
            continue;

        Stmt *strips = strip_apply(region, outer, WORK_STRIP);

        array_expand_in_strip(region, strips, array, WORK_STRIP);
        return loop_child(strips);
    }
    return outer;
}

Stmt *product_expose(Region *region, Stmt *outer)
{
    if (heaviest_path(region, outer)->len != 3)
        return NULL;
    scalars_forward(region, outer);
    scalars_store_early(region, outer);
    outer = expand_work_vector(region, outer, heaviest_loop(region, outer));

    GPtrArray *path = heaviest_path(region, outer);

    if (path->len == 3 && !has_pattern(region, path) && (outer = expand_sum(region, outer, path)))
        path = heaviest_path(region, outer);
    if (!outer || !has_pattern(region, path))
        return NULL;

    Checkpoint *checkpoint = region_checkpoint(region);
    Stmt *inner = path->pdata[2];
    Stmt *nest = if_product(region, isolate(region, outer, &inner));

    for (Blocking blocking = BLOCK_RAGGED; !nest && blocking <= BLOCK_EXPANDED; blocking++) {
        region_roll_back(region, checkpoint);
        nest = if_product(region, block_triangle(region, outer, blocking));
    }
    return nest;
}

Verdict pack_attempt(Region *region, Stmt *loop, const Target *target)
{
    Product product;
    Verdict verdict = product_check(region, loop, &product);

    if (!verdict.allowed) {
        const Stmt *nest = product_expose(region, loop);

        if (!nest)
            return verdict;
        verdict = product_check(region, nest, &product);
    }
    product_apply(region, &product, target);
    return verdict;
}
