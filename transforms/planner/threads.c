/* Choosing where threads go: on the outermost loop that can be cut. */
#include "transforms/planner/strategy.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/copies.h"
#include "transforms/nest/references.h"
#include "transforms/nest/sharable.h"
#include "transforms/nest/share.h"
#include "transforms/nest/work.h"

enum {
    HANDOVER =
        3, /* times a fork's work in a strip of a triangle, whose data one thread has just had */
    LEAST_STREAMED = 256, /* trips to a part of an inner loop: its ends share cache lines */
    MOST_GRAIN = 32,      /* longer strips are for the caches, and may start anywhere */
    CYCLES_TO_A_COPIED_ELEMENT = 64, /* of work in a part, which then loses about 3% */
};

/* Elements in all the copies of arrays; and the parts, which come in groups that divide evenly. */
static const double MOST_COPIED = 1 << 24, PART_GROUP = 4;

typedef struct {
    const Planner *planner;
    const Stmt *cut;
    Dealing dealing;
} Survey;

static int least_common_multiple(int a, int b)
{
    int multiple = a;

    while (multiple % b != 0)
        multiple += a;
    return multiple;
}

/* Parts end where the groups of jammed trips and the vectors do. */
static void find_grain(Survey *survey, Block block, bool repeated)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];
        bool own = stmt->kind == STMT_DO && stmt_source(stmt) == stmt_source(survey->cut);
        bool vector = own && stmt->loop.marks;
        int64_t group = vector ? 2 * (int64_t)vector_lanes(survey->planner, stmt)
                        : own  ? loop_step(stmt) / loop_step(survey->cut)
                               : 0;

        if (group > 0 && group <= MOST_GRAIN)
            survey->dealing.grain = least_common_multiple(survey->dealing.grain, (int)group);
        if (vector && repeated && loop_is_innermost(stmt))
            survey->dealing.least = LEAST_STREAMED;
        for (int k = 0; stmt_block(stmt, k); k++)
            find_grain(survey, *stmt_block(stmt, k), repeated || (stmt->kind == STMT_DO && !own));
    }
}

static Balance balance_of(const Stmt *cut, const GPtrArray *path, Work work)
{
    if (work.irregular)
        return BALANCE_IRREGULAR;
    for (guint i = 0; i < path->len; i++)
        if (bounds_mention(path->pdata[i], cut->loop.variable))
            return BALANCE_TRIANGULAR;
    return BALANCE_EVEN;
}

/* A part has to repay clearing its copies of the arrays and adding them up, and all the copies have
 * to fit in memory. */
static void limit_parts(Arena *arena, const Variables *variables, Work work, double speedup,
                        Dealing *dealing)
{
    const Expr *elements = NULL;

    dealing->most_parts = expr_integer(arena, INTEGER_TYPE, MOST_PARTS);
    for (guint i = 0; i < variables->reductions->len; i++) {
        Reduction reduction = g_array_index(variables->reductions, Reduction, i);
        const Expr *own = reduction.box ? copy_elements(arena, reduction) : NULL;

        if (own)
            elements = elements ? expr_binary(arena, OP_ADD, elements, own) : own;
    }
    if (!elements)
        return;

    const Expr *affordable = expr_min(
        arena, work_in_units(arena, work, speedup * CYCLES_TO_A_COPIED_ELEMENT * PART_GROUP),
        expr_real(arena, elements->type, MOST_COPIED / PART_GROUP));
    const Expr *groups = expr_min(arena, expr_binary(arena, OP_DIVIDE, affordable, elements),
                                  expr_real(arena, elements->type, MOST_PARTS / PART_GROUP));

    dealing->worthwhile = expr_binary(arena, OP_AND, dealing->worthwhile,
                                      expr_binary(arena, OP_GE, affordable, elements));
    dealing->most_parts =
        expr_binary(arena, OP_MULTIPLY, expr_integer(arena, INTEGER_TYPE, (int)PART_GROUP),
                    expr_convert(arena, INTEGER_TYPE, groups));
}

/* A light sweep beside a heavy one over the same grid is shared out with it: on one thread it would
 * drag the grid from cache to cache. */
static Work in_company(Setting setting, Work work)
{
    if (setting.company.factors && setting.company.factors->len == work.factors->len &&
        work.factors->len > 0)
        work.cycles = MAX(work.cycles, setting.company.cycles);
    return work;
}

/* A loop that can be cut, and what that takes. */
typedef struct {
    Stmt *loop;
    Variables variables;
} Cut;

static void share(Setting setting, Stmt *nest, Cut cut, Work work)
{
    const Planner *planner = setting.planner;
    Region *region = planner->region;
    Balance balance = balance_of(cut.loop, heaviest_path(region, nest), work);
    Sharing *sharing = share_begin(region, nest, cut.loop);
    Survey survey = {planner, cut.loop, {.balance = balance, .grain = 1, .least = 1}};
    Gain within = {.speedup = 1}, *gain = setting.gain;

    setting.threads = false;
    setting.gain = &within;
    if (block_has(nest->loop.body, STMT_DO)) {
        plan_loops(setting, share_part(sharing));
        plan_loops(setting, share_in_place(sharing));
    }
    plan_loops(setting, share_last_trip(sharing));
    find_grain(&survey, share_part(sharing), false);
    if (within.speedup > 2 * vector_lanes(planner, nest))
        survey.dealing.least = 1; /* register tiles store each element once */
    survey.dealing.worthwhile =
        work_reaches(region->arena, in_company(setting, work),
                     FORK_CYCLES * within.speedup * (setting.blocked ? HANDOVER : 1));
    limit_parts(region->arena, &cut.variables, work, within.speedup, &survey.dealing);
    if (survey.dealing.worthwhile->kind != EXPR_LOGICAL || survey.dealing.worthwhile->logical) {
        planner_report_threads(
            planner, cut.loop,
            share_reduces(sharing)
                ? "its trips are independent but for reductions, which are cut into fixed parts"
                : "its trips are independent");
        planner_remark(planner, cut.loop)->plan |= share_reduces(sharing) ? PLAN_SCAN : 0;
    }
    share_finish(sharing, survey.dealing);
    gain_include(gain, within);
}

/* Where each trip of the innermost loop stores an element of its own, the loop that moves furthest
 * through it comes first. Each thread then has whole columns, as it has in the nests around. */
static GPtrArray *cuts_in_order(Arena *arena, const GPtrArray *path)
{
    const Stmt *inner = path->pdata[path->len - 1];
    GPtrArray *elements = block_elements(arena, inner->loop.body), *cuts = arena_list(arena);

    for (guint i = 0; cuts->len == 0 && i < elements->len; i++) {
        const Access *access = elements->pdata[i];
        bool own = access->write;

        for (guint k = 0; k < path->len; k++)
            own &= expr_mentions(access->expr, ((const Stmt *)path->pdata[k])->loop.variable);
        for (guint k = 0; own && cuts->len == 0 && k < path->len; k++)
            if (element_stride(arena, access->expr,
                               ((const Stmt *)path->pdata[k])->loop.variable) == STRIDE_FAR)
                g_ptr_array_add(cuts, path->pdata[k]);
    }
    list_include_all(cuts, path);
    return cuts;
}

/* Every thread runs what lies outside the cut loop, so no other inner loop should. */
static bool repeats_loops(const Region *region, const Stmt *nest, const Stmt *cut)
{
    Arena *arena = region->arena;

    return block_loops(arena, nest->loop.body)->len + 1 >
           block_loops(arena, cut->loop.body)->len + loops_between(region, nest, cut)->len;
}

static bool is_strip(const Region *region, const Stmt *loop)
{
    GPtrArray *around = region_loops_around(region, loop);

    return around->len > 0 && stmt_source(around->pdata[around->len - 1]) == stmt_source(loop);
}

/* Copies of arrays are the last resort, unless the other loops are short. */
static Cut choose_cut(Setting setting, const Stmt *nest)
{
    const Region *region = setting.planner->region;
    Arena *arena = region->arena;
    GPtrArray *cuts = cuts_in_order(arena, heaviest_path(region, nest));
    Cut copying = {0};

    /* The strip of a triangle has few trips, and its threads would all pack the same operands. */
    if (setting.blocked && is_strip(region, nest))
        g_ptr_array_add(cuts, g_ptr_array_steal_index(cuts, 0));
    for (guint i = 0; i < cuts->len; i++) {
        Cut cut = {.loop = cuts->pdata[i]};

        /* Parts of a triangle's rows start anywhere, which only register tiles round alike. */
        if (cut_hull(arena, nest, cut.loop) != cut.loop &&
            !fits_register_tiles(setting.planner, nest, &(Product){0}))
            continue;
        if (loop_has_fewer_trips(arena, cut.loop,
                                 copying.loop ? 2 * LEAST_STREAMED : LEAST_TRIPS) ||
            repeats_loops(region, nest, cut.loop) ||
            !sharable(region, nest, cut.loop, &cut.variables).allowed)
            continue;
        if (!variables_copy_arrays(&cut.variables))
            return cut;
        copying = cut;
    }
    return copying;
}

bool try_threads(Setting setting, Stmt *loop)
{
    Region *region = setting.planner->region;
    Arena *arena = region->arena;

    if (!setting.threads)
        return false;

    Work work = work_of(arena, block_of(arena, loop));

    if (work.factors->len == 0 && work.cycles < FORK_CYCLES * vector_lanes(setting.planner, loop))
        return false;

    Cut cut = choose_cut(setting, loop);

    if (!cut.loop)
        return false;
    share(setting, loop, cut, work);
    if (cut.loop != loop)
        planner_explain(setting.planner, loop,
                        decline(arena, loop->span,
                                "each thread runs all of it for its own part of the %s loop",
                                cut.loop->loop.variable->name));
    return true;
}
