/* Unroll and jam (Allen and Cocke): an outer loop is unrolled, and the copies of its inner loops
 * are fused, so that one pass of the inner loop serves several trips of the outer.
 *
 *     DO J = 1, N                         DO J = 1, N - 1, 2
 *        T = X(J)                            T = X(J)
 *        DO I = 1, M               to        T2 = X(J+1)
 *           Y(I) = Y(I) + T*A(I,J)           DO I = 1, M
 *                                               Y(I) = Y(I) + T*A(I,J)
 *                                               Y(I) = Y(I) + T2*A(I,J+1)
 *                                         the loop as it was, for an odd last trip
 *
 * In a triangle the copies share the trips that all of them make, and each spells out its others.
 */
#include "transforms/nest/transforms.h"

#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/nest/edge.h"
#include "transforms/nest/references.h"
#include "transforms/nest/variables.h"

enum { MOST_COPIES = 16 };

/* The copies share each inner loop, and each IF that holds one. Other statements are repeated. */
static bool is_shared(const Stmt *stmt)
{
    return stmt->kind == STMT_DO ||
           (stmt->kind == STMT_IF &&
            (block_has(stmt->branch.then, STMT_DO) || block_has(stmt->branch.otherwise, STMT_DO)));
}

typedef struct {
    Arena *arena;
    GPtrArray *corners;   /* of Stmt: the loops over the trips that are to be spelled out */
    GPtrArray *differing; /* what may differ between the copies */
    GHashTable *runs;     /* each statement to the number of its run of repeated statements */
    int run;
    Verdict verdict;
} Layout;

static bool number_statement(Stmt *stmt, void *data)
{
    Layout *layout = data;

    g_hash_table_insert(layout->runs, stmt, GINT_TO_POINTER(layout->run));
    return true;
}

static bool check_control(const Expr *expr, void *data)
{
    Layout *layout = data;

    if (!expr_is_invariant(expr, layout->differing))
        layout->verdict =
            decline(layout->arena, expr->span, "the inner loops differ from trip to trip");
    return false;
}

static void lay_out(Layout *layout, Block block)
{
    for (int i = 0; i < block.count; i++) {
        Stmt *stmt = block.items[i];

        if (!is_shared(stmt) || list_has(layout->corners, stmt)) {
            block_walk(block_slice(block, i, i + 1), number_statement, layout);
            continue;
        }
        stmt_walk_exprs(stmt, check_control, layout);
        if (stmt->kind == STMT_DO)
            g_ptr_array_remove(layout->differing, (void *)stmt->loop.variable);
        for (int k = 0; stmt_block(stmt, k); k++) {
            layout->run++;
            lay_out(layout, *stmt_block(stmt, k));
        }
        if (stmt->kind == STMT_DO)
            g_ptr_array_add(layout->differing, (void *)stmt->loop.variable);
        layout->run++;
    }
}

/* Within a group of trips, the inner loops now come first, then the runs, then the copies. */
static bool keeps_order(const Layout *layout, const Dependence *dep, int factor)
{
    if (dep->levels[0].constant && dep->levels[0].distance >= factor)
        return true;
    for (int level = 1; level < dep->depth && !list_has(layout->corners, dep->levels[level].loop);
         level++) {
        if (dep->levels[level].direction & DIR_GREATER)
            return false;
        if (!(dep->levels[level].direction & DIR_EQUAL))
            return true;
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(layout->runs, dep->source->stmt)) <=
           GPOINTER_TO_INT(g_hash_table_lookup(layout->runs, dep->sink->stmt));
}

static Verdict check_scalars(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    Block body = loop->loop.body;
    GPtrArray *written = variables_written(arena, body);
    Verdict verdict = counter_check_free(region, loop, loop);

    for (guint i = 0; verdict.allowed && i < written->len; i++) {
        const Symbol *scalar = written->pdata[i];

        if (scalar->rank > 0)
            continue;
        if (block_sets(arena, body, scalar, STMT_DO) &&
            block_sets(arena, body, scalar, STMT_ASSIGN))
            return decline(arena, loop->span, "%s is both a DO variable and assigned",
                           scalar->name);
        verdict = scalar_check_own(region, loop, scalar, NO_STATEMENTS);
    }
    return verdict;
}

static Verdict check_order(const Region *region, const Stmt *loop, GPtrArray *corners, int factor)
{
    Arena *arena = region->arena;
    Layout layout = {arena, corners, loop_changes(arena, loop), arena_map(arena), 0, allow()};

    lay_out(&layout, loop->loop.body);

    const DepGraph *graph =
        layout.verdict.allowed ? dependences_of(region, loop, DEPS_ARRAYS) : NULL;

    for (guint i = 0; graph && i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];

        if (dep_carried_by(dep, loop) && !keeps_order(&layout, dep, factor))
            return decline_reversal(arena, dep, "jamming");
    }
    return layout.verdict;
}

/* Of Stmt: the inner loops whose bounds follow the loop's variable. */
static GPtrArray *followers(Arena *arena, const Stmt *loop)
{
    GPtrArray *loops = block_loops(arena, loop->loop.body);

    for (guint i = loops->len; i-- > 0;)
        if (!bounds_mention(loops->pdata[i], loop->loop.variable))
            g_ptr_array_remove_index(loops, i);
    return loops;
}

static Stmt *over_groups(Arena *arena, const Stmt *loop, const Symbol *variable, int factor,
                         Block body)
{
    int64_t step = loop_step(loop);

    return loop_counting(arena, loop, variable, loop->loop.first,
                         expr_plus(arena, loop->loop.last, -(factor - 1) * step), factor * step,
                         body);
}

/* Looks at one group of trips, with its inner loops split where the shared trips end. */
static Verdict check_triangle(Region *region, const Stmt *loop, int factor)
{
    Arena *arena = region->arena;
    const Expr *start = expr_name(arena, loop_temporary(region, loop, NULL));
    Stmt *group =
        loop_with_range(arena, loop, start, expr_plus(arena, start, (factor - 1) * loop_step(loop)),
                        block_copy(arena, loop->loop.body, NULL, NULL));
    GPtrArray *corners = followers(arena, group);

    region_replace(
        region, loop,
        block_of(arena, over_groups(arena, loop, start->symbol, factor, block_of(arena, group))),
        NULL);
    for (guint i = 0; i < corners->len; i++) {
        Stmt *inner = corners->pdata[i];

        if (ABS(loop_step(loop)) != 1 || !loop_is_innermost(inner) ||
            !split_at_edge(region, inner, group, (Stmt **)&corners->pdata[i]))
            return decline(arena, inner->span, "the inner loops differ from trip to trip");
    }
    return check_order(region, group, corners, factor);
}

Verdict jam_check(const Region *region, const Stmt *loop, int factor)
{
    Arena *arena = region->arena;
    Block body = loop->loop.body;
    Verdict verdict = loop_check_plain(region, loop);

    if (factor < 2 || factor > MOST_COPIES)
        return decline(arena, loop->span, "the factor must be from 2 to %d", MOST_COPIES);
    if (!block_has(body, STMT_DO))
        return decline(arena, loop->span, "there is no inner loop to jam");
    if (loop_step(loop) == 0)
        return decline(arena, loop->span, "the loop's step is not a constant");
    if (block_has(body, STMT_EXIT) || block_has(body, STMT_CYCLE) || block_has(body, STMT_WHILE) ||
        block_has(body, STMT_SELECT))
        return decline(arena, loop->span, "the inner loops may differ from trip to trip");
    verdict = verdict.allowed ? check_scalars(region, loop) : verdict;
    if (!verdict.allowed || followers(arena, loop)->len == 0)
        return verdict.allowed ? check_order(region, loop, arena_list(arena), factor) : verdict;

    Region trial = *region;
    const Checkpoint *checkpoint = region_checkpoint(region);

    verdict = check_triangle(&trial, loop, factor);
    region_roll_back(&trial, checkpoint);
    return (Verdict){.allowed = verdict.allowed, .span = verdict.span, .reason = verdict.reason};
}

/* The statements that start `*rest`, up to a shared one. They are taken from it. */
static Block take_run(Block *rest)
{
    int count = 0;

    while (count < rest->count && !is_shared(rest->items[count]))
        count++;

    Block run = block_slice(*rest, 0, count);

    *rest = block_slice(*rest, count, rest->count);
    return run;
}

/* Independent copies take turns statement by statement, so that the processor overlaps their chains
 * of operations. */
static void add_runs(Arena *arena, Block *jammed, Block *copies, int factor, bool independent)
{
    Block runs[MOST_COPIES];
    int longest = 0;

    for (int copy = 0; copy < factor; copy++) {
        runs[copy] = take_run(&copies[copy]);
        longest = MAX(longest, runs[copy].count);
    }
    for (int start = 0, turn = independent ? 1 : longest; start < longest; start += turn)
        for (int copy = 0; copy < factor; copy++)
            if (start < runs[copy].count)
                block_append(arena, jammed,
                             block_slice(runs[copy], start, MIN(start + turn, runs[copy].count)));
}

/* `copies` have the same shared statements; those of the first are kept. They are used up. */
static Block interleave(Arena *arena, Block *copies, int factor, bool independent)
{
    Block jammed = NO_STATEMENTS;

    add_runs(arena, &jammed, copies, factor, independent);
    while (copies[0].count > 0) {
        Stmt *shared = copies[0].items[0];

        for (int k = 0; stmt_block(shared, k); k++) {
            Block inner[MOST_COPIES];

            for (int copy = 0; copy < factor; copy++)
                inner[copy] = *stmt_block(copies[copy].items[0], k);
            *stmt_block(shared, k) = interleave(arena, inner, factor, independent);
        }
        if (shared->kind == STMT_DO)
            shared->loop.independent = false;
        block_add(arena, &jammed, shared);
        for (int copy = 0; copy < factor; copy++)
            copies[copy] = block_slice(copies[copy], 1, copies[copy].count);
        add_runs(arena, &jammed, copies, factor, independent);
    }
    return jammed;
}

static bool drop_comments(Stmt *stmt, void *unused)
{
    (void)unused;
    stmt->comments = NULL;
    return true;
}

static Block later_trip(Region *region, const Stmt *loop, int64_t offset)
{
    Arena *arena = region->arena;
    const Symbol *variable = loop->loop.variable;
    GPtrArray *written = variables_written(arena, loop->loop.body);
    Block body = block_substitute(arena, loop->loop.body, variable,
                                  expr_plus(arena, expr_name(arena, variable), offset));

    for (guint i = 0; i < written->len; i++) {
        const Symbol *scalar = written->pdata[i];

        if (scalar->rank > 0 || block_sets(arena, body, scalar, STMT_DO))
            continue;

        Symbol *own = unit_temporary(arena, region->unit, scalar->name, scalar->type);

        own->value = expr_name(arena, scalar);
        body = block_renamed(arena, body, scalar, own);
    }
    block_walk(body, drop_comments, NULL);
    return body;
}

static bool carries_dependence(const Region *region, const Stmt *loop)
{
    const DepGraph *graph = dependences_of(region, loop, DEPS_ARRAYS);

    for (guint i = 0; i < graph->edges->len; i++)
        if (dep_carried_by(graph->edges->pdata[i], loop))
            return true;
    return false;
}

Stmt *jam_apply(Region *region, Stmt *loop, int factor)
{
    Arena *arena = region->arena;
    const Loop *old = &loop->loop;
    int64_t step = loop_step(loop);
    Block copies[MOST_COPIES] = {block_copy(arena, old->body, NULL, NULL)};

    for (int copy = 1; copy < factor; copy++)
        copies[copy] = later_trip(region, loop, copy * step);

    const Expr *size = expr_integer(arena, old->variable->type, factor);
    const Expr *trips = expr_max(arena, loop_trips(arena, old), expr_integer(arena, size->type, 0));
    const Expr *done =
        expr_binary(arena, OP_MULTIPLY, expr_binary(arena, OP_DIVIDE, trips, size), size);
    Stmt *jammed = over_groups(arena, loop, old->variable, factor, NO_STATEMENTS);

    for (int copy = 0; copy < factor; copy++)
        copies[copy] = block_squared_off(arena, copies[copy], (GroupTrip){jammed, copy});
    jammed->loop.body = interleave(arena, copies, factor, !carries_dependence(region, loop));

    Stmt *rest =
        loop_with_range(arena, loop, loop_value_after(arena, old, done), old->last, old->body);
    Block both = block_of(arena, jammed);

    if (!expr_equal(loop_runs(arena, &rest->loop), expr_logical(arena, false)))
        block_add(arena, &both, rest);
    region_replace(region, loop, both, "jam");
    return jammed;
}
