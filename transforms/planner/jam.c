/* Choosing the loop to unroll and jam, and by how much. */
#include "transforms/planner/strategy.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/references.h"
#include "transforms/nest/transforms.h"

enum {
    MOST_JAMMED = 56,       /* references, after jamming */
    LONG_SUM = 8,           /* terms, whose latency takes four jammed trips to hide */
    COMPLEX_WEIGHT = 8,     /* its arithmetic, not its load, is what takes the time */
    CYCLES_TO_A_REUSE = 12, /* in a longer trip, one load saved is not worth the registers */
    MOST_JAMMED_SIZE = 30,  /* statements, before it */
};

/* The scalar cycles of work that repay jammed trips, and jammed sums. */
enum { JAM_SETUP = 100, SUMS_SETUP = 300 };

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
    Stmt *inner = path->pdata[path->len - 1];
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
