/* Choosing the order of a nest's loops, by the cache lines that its innermost loop would touch
 * (McKinley, Carr and Tseng). */
#include "transforms/planner/strategy.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/references.h"
#include "transforms/nest/share.h"
#include "transforms/nest/transforms.h"
#include "transforms/nest/variables.h"

enum {
    FAR_COST = 6, /* of a reference that touches a new line each trip, against one that streams */
    LEAST_INNER_TRIPS = 8, /* of a loop with constant bounds that is to be innermost */
    STRIP = 1024,          /* trips whose scalars are expanded at a time */
    TILE = 64,
    TURNS = 4, /* trips whose own columns fit the first cache together */
};

/* What the references of `inner` cost if the loop on `variable` runs innermost. */
static int memory_cost(Arena *arena, const Stmt *inner, const Symbol *variable)
{
    static const int costs[] = {[STRIDE_NONE] = 0, [STRIDE_UNIT] = 1, [STRIDE_FAR] = FAR_COST};
    GPtrArray *elements = block_elements(arena, inner->loop.body);
    int cost = 0;

    for (guint i = 0; i < elements->len; i++) {
        const Access *access = elements->pdata[i];

        cost += costs[element_stride(arena, access->expr, variable)] * (access->write ? 2 : 1);
    }
    return cost;
}

/* Whether the outermost loop of the path is the one that should be innermost. */
static bool belongs_innermost(Arena *arena, const GPtrArray *path)
{
    const Stmt *outer = path->pdata[0], *inner = path->pdata[path->len - 1];
    int cost = memory_cost(arena, inner, outer->loop.variable);

    if (path->len < 2 || cost == 0 || far_references(arena, inner, inner->loop.variable) == 0 ||
        loop_has_fewer_trips(arena, outer, LEAST_INNER_TRIPS))
        return false;
    for (guint i = 1; i < path->len; i++) {
        int other = memory_cost(arena, inner, ((const Stmt *)path->pdata[i])->loop.variable);

        if (other <= cost && other > 0)
            return false;
    }
    return true;
}

static bool reorder(Region *region, Stmt *loop)
{
    scalars_forward(region, loop);
    scalars_store_early(region, loop);
    return belongs_innermost(region->arena, heaviest_path(region, loop)) &&
           sink_attempt(region, loop, STRIP).allowed;
}

/* Where either order strides through some array, as in a transposition, both are made short. Loops
 * that stand between the two go outside them. */
static bool tile_pair(Region *region, Stmt *loop, const Stmt *inner)
{
    if (!crossed_element(region->arena, loop, inner))
        return false;
    while (loop_child(loop) && !loop_is_innermost(loop_child(loop)) &&
           interchange_check(region, loop).allowed)
        loop = loop_child(interchange_apply(region, loop));
    if (!loop_child(loop) || !loop_is_innermost(loop_child(loop)) ||
        !tile_check(region, loop, TILE).allowed)
        return false;
    tile_apply(region, loop, TILE);
    return true;
}

bool try_reordering(Setting setting, Stmt *loop)
{
    Region *region = setting.planner->region;
    GPtrArray *path = heaviest_path(region, loop);
    const Stmt *inner = path->pdata[path->len - 1];

    if (setting.reordered || far_references(region->arena, inner, inner->loop.variable) == 0)
        return false;

    Checkpoint *checkpoint = region_checkpoint(region);
    Stmt *enclosure = region_enclose(region, loop);

    if (!setting.in_tile && reorder(region, loop)) {
        plan_enclosed(setting, enclosure);
        return true;
    }
    region_roll_back(region, checkpoint);
    enclosure = region_enclose(region, loop);
    if (!setting.in_tile && !is_chained(region, inner) && tile_pair(region, loop, inner)) {
        setting.reordered = true;
        plan_enclosed(setting, enclosure);
        return true;
    }
    region_roll_back(region, checkpoint);
    return false;
}

/* Whether each trip of the outermost of three loops reads the same matrix, column by column. */
static bool rereads_matrix(Arena *arena, const GPtrArray *path)
{
    const Stmt *const *loops = (const Stmt *const *)path->pdata;
    GPtrArray *elements = block_elements(arena, loops[2]->loop.body);

    for (guint i = 0; i < elements->len; i++) {
        const Expr *element = ((const Access *)elements->pdata[i])->expr;

        /* COMPLEX loops wait for their arithmetic, and gain more from jamming the middle one. */
        if (element->type.base != TYPE_COMPLEX &&
            element_stride(arena, element, loops[0]->loop.variable) == STRIDE_NONE &&
            element_stride(arena, element, loops[1]->loop.variable) == STRIDE_FAR &&
            element_stride(arena, element, loops[2]->loop.variable) == STRIDE_UNIT)
            return true;
    }
    return false;
}

/* Trips that cannot be jammed can still take turns on each column while it is in the cache. */
bool try_taking_turns(Setting setting, Stmt *loop)
{
    Region *region = setting.planner->region;
    GPtrArray *path = heaviest_path(region, loop);

    if (setting.reordered || path->len != 3 || loop_step(loop) == 0 ||
        !rereads_matrix(region->arena, path))
        return false;

    Checkpoint *checkpoint = region_checkpoint(region);
    Stmt *enclosure = region_enclose(region, loop), *middle = path->pdata[1];
    Stmt *outer = isolate(region, loop, &middle);

    if (!outer || bounds_mention(middle, outer->loop.variable) ||
        !interchange_check(region, outer).allowed) {
        region_roll_back(region, checkpoint);
        return false;
    }
    interchange_apply(region, loop_child(strip_apply(region, outer, TURNS)));
    setting.reordered = setting.jammed = true;
    plan_enclosed(setting, enclosure);
    return true;
}

static bool share_an_element(Arena *arena, const Stmt *first, const Stmt *second)
{
    GPtrArray *own = block_elements(arena, first->loop.body);
    GPtrArray *others =
        block_elements(arena, block_renamed(arena, second->loop.body, second->loop.variable,
                                            first->loop.variable));

    for (guint i = 0; i < own->len; i++)
        for (guint k = 0; k < others->len; k++) {
            const Expr *element = ((const Access *)own->pdata[i])->expr;

            if (expr_mentions(element, first->loop.variable) &&
                same_element(arena, element, ((const Access *)others->pdata[k])->expr))
                return true;
        }
    return false;
}

/* Neighbouring innermost loops that stream the same elements are fused, if all stays parallel. */
static bool fuse_pair(Region *region, Stmt *first, const Stmt *second)
{
    if (!loop_is_innermost(first) || !loop_is_innermost(second) ||
        !share_an_element(region->arena, first, second) || !fuse_check(region, first).allowed)
        return false;

    Checkpoint *checkpoint = region_checkpoint(region);
    Stmt *fused = fuse_apply(region, first);

    if (!is_chained(region, fused) && share_check(region, fused, fused).allowed)
        return true;
    region_roll_back(region, checkpoint);
    return false;
}

bool try_fusion(Setting setting, Stmt *loop)
{
    Region *region = setting.planner->region;
    Stmt *previous = NULL;

    for (int i = 0; !setting.jammed && i < loop->loop.body.count; i++) {
        Stmt *stmt = loop->loop.body.items[i];

        if (previous && stmt->kind == STMT_DO && fuse_pair(region, previous, stmt)) {
            planner_explain(setting.planner, stmt,
                            decline(region->arena, stmt->span,
                                    "it is fused with the loop of line %d",
                                    span_line(previous->span)));
            plan_enclosed(setting, region_enclose(region, loop));
            return true;
        }
        if (stmt->kind != STMT_CONTINUE)
            previous = stmt->kind == STMT_DO ? stmt : NULL;
    }
    return false;
}
