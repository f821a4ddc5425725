/* Choosing register tiles for a nest that is a product. */
#include "transforms/planner/strategy.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/nest/product.h"
#include "transforms/nest/references.h"
#include "transforms/nest/transforms.h"
#include "transforms/planner/vector.h"
#include "transforms/vector/transposed.h"

/* The scalar cycles of work that repay them. */
enum { TILE_SETUP = 800, TRIANGLE_SETUP = 1800 };

/* Marks a loop of a product, whatever the vectorizer thinks of the gain. */
static bool vectorize(const Planner *planner, Stmt *loop, int vectors)
{
    VectorWish wish = {.unroll = vectors, .brief = true, .proven = true};
    VectorChoice choice = vector_check(planner, loop, wish);

    if (choice.verdict.allowed)
        vector_apply(planner, loop, choice);
    return choice.verdict.allowed;
}

/* A copy that transposes takes several levels of the depth at a time, and so loads whole blocks. */
static void vectorize_copy(const Planner *planner, Stmt *loop, int vectors)
{
    Region *region = planner->region;
    GPtrArray *around = region_loops_around(region, loop);
    Stmt *outer = around->pdata[around->len - 1];
    const Access *crossed = crossed_element(region->arena, outer, loop);

    if (crossed && !crossed->write && loop_child(outer) == loop && loop_step(outer) == 1)
        loop = loop_child(jam_apply(region, outer, MOST_IN_A_BLOCK));
    vectorize(planner, loop, vectors);
}

bool fits_register_tiles(const Planner *planner, const Stmt *nest, Product *product)
{
    return planner->options->target->vector_bytes > 0 &&
           product_check(planner->region, nest, product).allowed &&
           !(planner->options->trapping && product_is_ragged(product));
}

static bool tile_product(Setting setting, const Stmt *nest)
{
    const Planner *planner = setting.planner;
    Region *region = planner->region;
    Product product;

    if (!fits_register_tiles(planner, nest, &product))
        return false;

    Checkpoint *checkpoint = region_checkpoint(region);
    ProductLoops loops = product_apply(region, &product, planner->options->target);

    if (!vectorize(planner, loops.kernel, loops.vectors)) {
        region_roll_back(region, checkpoint);
        return false;
    }
    for (guint i = 0; i < loops.updates->len; i++)
        vectorize(planner, loops.updates->pdata[i], 1);
    for (guint i = 0; i < loops.copies->len; i++)
        vectorize_copy(planner, loops.copies->pdata[i], loops.vectors);
    planner_remark(planner, product.rows)->reason = "its trips fill the vectors of a register tile";
    planner_explain(planner, product.depth,
                    decline(region->arena, product.depth->span,
                            "it updates a tile of registers, in the source's order"));
    planner_explain(planner, product.columns,
                    decline(region->arena, product.columns->span,
                            "its trips are the columns of a register tile"));
    gain_include(setting.gain, (Gain){.inner = true, .speedup = 5.0 * vector_lanes(planner, nest)});
    return true;
}

/* A sum that starts at the diagonal needs the newest results first, so no block of it can be done
 * ahead. From its other end it can. */
static bool turn_sum_around(Region *region, const Stmt *nest)
{
    GPtrArray *path = heaviest_path(region, nest);

    for (guint i = 1; path->len == 3 && i < path->len; i++) {
        Stmt *sum = path->pdata[i];

        for (guint k = 0; k < i; k++)
            if (expr_mentions(sum->loop.first, ((const Stmt *)path->pdata[k])->loop.variable) &&
                reverse_regroups(region, sum)) {
                reverse_apply(region, sum);
                return true;
            }
    }
    return false;
}

static bool expose(Region *region, Stmt *loop)
{
    Checkpoint *checkpoint = region_checkpoint(region);

    if (product_expose(region, loop))
        return true;
    region_roll_back(region, checkpoint);
    return turn_sum_around(region, loop) && product_expose(region, loop);
}

static bool tile_nest(Setting setting, Stmt *loop)
{
    Region *region = setting.planner->region;

    if (tile_product(setting, loop))
        return true;
    if (setting.blocked || setting.reordered || product_check(region, loop, &(Product){0}).allowed)
        return false;

    Checkpoint *checkpoint = region_checkpoint(region);
    Stmt *enclosure = region_enclose(region, loop);

    if (!expose(region, loop)) {
        region_roll_back(region, checkpoint);
        return false;
    }
    setting.blocked = true;
    plan_enclosed(setting, enclosure);
    return true;
}

bool try_register_tiles(Setting setting, Stmt *loop)
{
    if (setting.planner->options->target->vector_bytes == 0 || setting.in_tile)
        return false;

    bool triangular = leading_loop(heaviest_path(setting.planner->region, loop));

    if (!tile_nest(setting, loop))
        return false;
    setting.gain->setup = MAX(setting.gain->setup, triangular ? TRIANGLE_SETUP : TILE_SETUP);
    return true;
}
