/* Choosing how a nest uses registers: tiles, jammed trips, or vectors across an outer loop. */
#include "transforms/planner/strategy.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/nest/product.h"
#include "transforms/nest/transforms.h"
#include "transforms/planner/vector.h"
#include "transforms/vector/transposed.h"

enum {
    LEAST_TRIPS = 4,        /* of a loop with constant bounds */
    MOST_JAMMED = 56,       /* references, after jamming */
    LONG_SUM = 8,           /* terms, whose latency takes four jammed trips to hide */
    COMPLEX_WEIGHT = 8,     /* its arithmetic, not its load, is what takes the time */
    CYCLES_TO_A_REUSE = 12, /* in a longer trip, one load saved is not worth the registers */
    MOST_JAMMED_SIZE = 30,  /* statements, before it */
};

/* The scalar cycles of work that repay jammed trips, jammed sums, and register tiles. */
enum { JAM_SETUP = 100, SUMS_SETUP = 300, TILE_SETUP = 800, TRIANGLE_SETUP = 1800 };

static Stmt *last_of(const GPtrArray *path)
{
    return path->pdata[path->len - 1];
}

/* Marks a loop of a product, whatever the vectorizer thinks of the gain. */
static bool vectorize(const Planner *planner, Stmt *loop, int vectors)
{
    VectorWish wish = {.unroll = vectors, .brief = true, .proven = true};
    VectorChoice choice = vector_check(planner, loop, wish);

    if (choice.verdict.allowed)
        vector_apply(planner, loop, choice);
    return choice.verdict.allowed;
}

/* ---- Register tiles ---- */

/* A copy that transposes takes several levels of the depth at a time, and so loads whole blocks. */
static void vectorize_copy(const Planner *planner, Stmt *loop, int vectors)
{
    Region *region = planner->region;
    GPtrArray *around = region_loops_around(region, loop);
    Stmt *outer = last_of(around);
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

/* ---- Vectors across an outer loop ---- */

/* Each lane runs the inner loops for one trip, so no sum is regrouped and no recurrence matters. */
static bool vectorize_outer(Setting setting, Stmt *loop)
{
    const Planner *planner = setting.planner;
    Region *region = planner->region;
    Checkpoint *checkpoint = region_checkpoint(region);
    GPtrArray *inner = block_loops(region->arena, loop->loop.body);
    VectorWish wish = {.unroll = block_size(loop->loop.body) <= 6 ? 4 : 2};

    for (guint i = 0; i < inner->len; i++)
        if (loop_is_innermost(inner->pdata[i]) && carry_check(region, inner->pdata[i]).allowed)
            carry_apply(region, inner->pdata[i]);

    VectorChoice choice = vector_check(planner, loop, wish);

    if (!choice.verdict.allowed || choice.gain <= 1) {
        region_roll_back(region, checkpoint);
        return false;
    }
    for (guint i = 0; i < inner->len; i++)
        planner_explain(planner, inner->pdata[i],
                        decline(region->arena, ((const Stmt *)inner->pdata[i])->span,
                                "it runs in order within each lane of the %s loop",
                                loop->loop.variable->name));
    setting.gain->speedup = MAX(setting.gain->speedup, vector_lanes(planner, loop));
    setting.gain->outer = true;
    vector_apply(planner, loop, choice);
    return true;
}

/* Whether the innermost loop can be made faster where it stands; nothing is changed. */
static bool inner_gains(Setting setting, Stmt *inner)
{
    Planner trial = *setting.planner;
    Checkpoint *checkpoint = region_checkpoint(trial.region);

    trial.remarks = arena_map(trial.region->arena);

    bool gains = plan_innermost((Setting){.planner = &trial, .gain = &(Gain){0}}, inner);

    region_roll_back(trial.region, checkpoint);
    return gains;
}

bool try_outer_vectors(Setting setting, Stmt *loop)
{
    Region *region = setting.planner->region;
    GPtrArray *path = heaviest_path(region, loop);
    Stmt *inner = last_of(path);

    if (path->len < 2 || loop_has_fewer_trips(region->arena, loop, LEAST_TRIPS) ||
        !is_chained(region, inner))
        return false;
    if (far_references(region->arena, inner, loop->loop.variable) == 0)
        return vectorize_outer(setting, loop);
    return path->len == 2 && !inner_gains(setting, inner) && vectorize_outer(setting, loop);
}

/* ---- Unroll and jam ---- */

/* How many elements a trip of `loop` streams through the innermost loop that the next one does:
 * under the same name if `unmoved`, as X(I) in A(I,J)*X(I), else under any, as in a stencil. */
static int reuses(Arena *arena, const Stmt *loop, const Stmt *inner, bool unmoved)
{
    const Symbol *variable = loop->loop.variable;
    GPtrArray *elements = block_elements(arena, inner->loop.body);
    const Expr *next = expr_plus(arena, expr_name(arena, variable), loop_step(loop));
    int count = 0;

    for (guint i = 0; i < elements->len; i++) {
        const Expr *element = ((const Access *)elements->pdata[i])->expr;
        const Expr *moved = expr_substitute(arena, element, variable, next);

        for (guint k = 0; expr_mentions(element, inner->loop.variable) && k < elements->len; k++)
            if ((k == i || !unmoved) &&
                same_element(arena, moved, ((const Access *)elements->pdata[k])->expr))
                count++;
    }
    return count;
}

/* Jamming saves stores too where the trips all update the same elements; a triangle leaves it
 * corners to do one by one. */
static int jam_merit(Arena *arena, const Stmt *loop, const Stmt *inner)
{
    GPtrArray *elements = block_elements(arena, inner->loop.body);
    bool updates = false;

    for (guint i = 0; i < elements->len; i++) {
        const Access *access = elements->pdata[i];

        updates |= access->write && !expr_mentions(access->expr, loop->loop.variable) &&
                   expr_mentions(access->expr, inner->loop.variable);
    }
    return 2 * updates - bounds_mention(inner, loop->loop.variable);
}

static int streams_of(Arena *arena, const Stmt *inner)
{
    GPtrArray *elements = block_elements(arena, inner->loop.body);
    int streams = 0;

    for (guint i = 0; i < elements->len; i++) {
        const Expr *element = ((const Access *)elements->pdata[i])->expr;

        if (expr_mentions(element, inner->loop.variable))
            streams += element->type.base == TYPE_COMPLEX ? COMPLEX_WEIGHT : 1;
    }
    return streams;
}

/* The most statements that update one scalar: each waits for the one before. */
static int longest_sum(Arena *arena, const Stmt *inner)
{
    GPtrArray *written = variables_written(arena, inner->loop.body);
    Block body = inner->loop.body;
    int longest = 0;

    for (guint i = 0; i < written->len; i++) {
        int length = 0;

        for (int k = 0; k < body.count; k++)
            length += body.items[k]->kind == STMT_ASSIGN &&
                      body.items[k]->assign.target->kind == EXPR_NAME &&
                      body.items[k]->assign.target->symbol == written->pdata[i];
        longest = MAX(longest, length);
    }
    return longest;
}

static int jam_factor(const Planner *planner, const Stmt *loop, const Stmt *inner)
{
    const Region *region = planner->region;
    Arena *arena = region->arena;
    int streams = streams_of(arena, inner);
    const Access *crossed = crossed_element(arena, loop, inner);
    bool transposes = crossed && !crossed->write; /* the copies then load whole blocks */

    if (2 * streams > MOST_JAMMED || block_size(loop->loop.body) > MOST_JAMMED_SIZE ||
        loop_has_fewer_trips(arena, loop, LEAST_TRIPS) || loop_step(loop) == 0 ||
        !(transposes || CYCLES_TO_A_REUSE * reuses(arena, loop, inner, false) >=
                            work_of(arena, inner->loop.body).cycles))
        return 0;

    bool few = 4 * streams <= MOST_JAMMED / 2 && reuses(arena, loop, inner, true) > 0;
    int factor = few || transposes || longest_sum(arena, inner) >= LONG_SUM ? 4 : 2;

    if (planner->options->target->registers >= 32 && !transposes &&
        !loop_has_fewer_trips(arena, loop, 4 * factor) && factor * streams <= MOST_JAMMED &&
        jam_check(region, loop, 2 * factor).allowed)
        return 2 * factor;
    return jam_check(region, loop, factor).allowed ? factor : 0;
}

/* The copies must not turn a loop without a recurrence into one with. */
static bool jam_spoils(Setting setting, const Stmt *jammed, bool was_chained)
{
    Stmt *inner = heaviest_loop(setting.planner->region, jammed);

    return (!was_chained && is_chained(setting.planner->region, inner)) ||
           !inner_gains(setting, inner);
}

bool try_jam(Setting setting, Stmt *loop)
{
    Region *region = setting.planner->region;
    GPtrArray *path = heaviest_path(region, loop);
    Stmt *inner = last_of(path);
    bool chained = path->len > 1 && is_chained(region, inner);
    int factor = path->len > 1 && !(chained && setting.in_tile)
                     ? jam_factor(setting.planner, loop, inner)
                     : 0;

    for (guint i = 1; factor > 0 && i + 1 < path->len; i++)
        if (jam_merit(region->arena, path->pdata[i], inner) >=
                jam_merit(region->arena, loop, inner) &&
            jam_factor(setting.planner, path->pdata[i], inner) > 0)
            factor = 0;
    if (factor == 0 || setting.jammed)
        return false;

    Checkpoint *checkpoint = region_checkpoint(region);
    Verdict serial = why_serial(setting, loop);
    bool reusing = reuses(region->arena, loop, inner, true) > 0;
    Stmt *enclosure = region_enclose(region, loop);
    Stmt *jammed = jam_apply(region, loop, factor);

    if (jam_spoils(setting, jammed, chained)) {
        region_roll_back(region, checkpoint);
        return false;
    }
    planner_explain(setting.planner, loop, serial);
    setting.jammed = setting.reordered = true;
    setting.threads = false;
    setting.gain->outer = true;
    if (reusing)
        setting.gain->setup = MAX(setting.gain->setup, chained ? SUMS_SETUP : JAM_SETUP);

    Block loops = enclosure->branch.then;

    plan_loops(setting, block_slice(loops, 0, 1));
    setting.left_over = true;
    plan_loops(setting, block_slice(loops, 1, loops.count));
    region_disclose(region, enclosure);
    return true;
}
