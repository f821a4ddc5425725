/* Fusion saves passes over memory and forks of threads. It is tried on sweeps: perfect nests that
 * store each element once. A nest that reuses its elements gains more from tiles of its own.
 *
 *     R = B - AX                    TOTAL = 0
 *     TOTAL = 0             =>      R = B - AX
 *     the loop of SUM(R*R)          the loop of SUM(R*R) */
#include "transforms/planner/runs.h"

#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"
#include "transforms/nest/references.h"
#include "transforms/nest/shape.h"

/* More streams than this defeat the prefetchers, and the first cache's few ways. */
enum { MOST_ARRAYS = 14, MOST_UNRELATED_ARRAYS = 6, MOST_STATEMENTS = 48, FEWEST_TRIPS = 8 };

/* ---- Sweeps ---- */

static bool is_sweep(Arena *arena, const Stmt *nest)
{
    const Stmt *inner = nest;

    while (loop_child(inner))
        inner = loop_child(inner);
    if (!loop_is_innermost(inner) || far_references(arena, inner, inner->loop.variable) > 0 ||
        (inner == nest && loop_has_fewer_trips(arena, nest, FEWEST_TRIPS)))
        return false;

    const GPtrArray *elements = block_elements(arena, inner->loop.body);

    for (const Stmt *loop = nest; loop; loop = loop_child(loop)) {
        if (loop_step(loop) != 1)
            return false;
        for (guint i = 0; i < elements->len; i++) {
            const Access *access = elements->pdata[i];

            if (access->write && !expr_mentions(access->expr, loop->loop.variable))
                return false;
        }
    }
    return true;
}

/* Of Symbol: those whose elements change from trip to trip. */
static GPtrArray *streams_of(Arena *arena, Block block)
{
    const GPtrArray *elements = block_elements(arena, block),
                    *counters = block_counters(arena, block);
    GPtrArray *arrays = arena_list(arena);

    for (guint i = 0; i < elements->len; i++) {
        const Access *access = elements->pdata[i];

        for (guint k = 0; k < counters->len; k++)
            if (expr_mentions(access->expr, counters->pdata[k]))
                list_include(arrays, access->variable);
    }
    return arrays;
}

bool run_welcomes(Arena *arena, Block run, const Stmt *next)
{
    Block more = block_of(arena, (Stmt *)next);

    if (next->kind != STMT_DO || next->label || block_depth(more) != block_depth(run) ||
        block_size(run) + block_size(more) > MOST_STATEMENTS || !is_sweep(arena, next))
        return false;

    GPtrArray *all = streams_of(arena, run);
    const GPtrArray *own = streams_of(arena, more);
    guint apart = all->len + own->len;

    list_include_all(all, own);
    return all->len < apart ? all->len <= MOST_ARRAYS
                            : next->loop.variable->made && all->len <= MOST_UNRELATED_ARRAYS;
}

bool run_can_start(Arena *arena, const Stmt *stmt)
{
    return stmt->kind == STMT_DO && is_sweep(arena, stmt);
}

/* ---- What stands between ---- */

/* If the statement only allocates or releases one array, as an assignment to all of it may: that
 * array. Else NULL. */
static const Symbol *reallocated_array(const Stmt *stmt)
{
    if (stmt->kind == STMT_CALL && stmt->value->kind == EXPR_INTRINSIC &&
        (stmt->value->intrinsic == INTRINSIC_ALLOCATE ||
         stmt->value->intrinsic == INTRINSIC_DEALLOCATE))
        return stmt->value->operands[0]->symbol;
    if (stmt->kind != STMT_IF || stmt->branch.otherwise.count > 0)
        return NULL;

    const Symbol *array = NULL;

    for (int i = 0; i < stmt->branch.then.count; i++) {
        const Symbol *own = reallocated_array(stmt->branch.then.items[i]);

        if (!own || (array && own != array))
            return NULL;
        array = own;
    }
    return expr_has(stmt->branch.condition, EXPR_CALL) ? NULL : array;
}

static bool any_overlap(const GPtrArray *some, const GPtrArray *others)
{
    for (guint i = 0; i < some->len; i++)
        for (guint k = 0; k < others->len; k++)
            if (variables_overlap(some->pdata[i], others->pdata[k]))
                return true;
    return false;
}

/* Of Symbol. */
static GPtrArray *touched_by(Arena *arena, Block block)
{
    GPtrArray *touched = variables_read(arena, block);

    list_include_all(touched, variables_written(arena, block));
    return touched;
}

/* An array that the run has used has its shape, as a rule, so a test can stand in for the IF. */
static bool is_idle(Arena *arena, Block run, const Stmt *stmt)
{
    const Symbol *array = stmt->kind == STMT_IF ? reallocated_array(stmt) : NULL;
    const GPtrArray *loops = block_loops(arena, run);
    bool used = false;

    for (guint i = 0; array && i < loops->len; i++) {
        Block body = ((const Stmt *)loops->pdata[i])->loop.body;

        if (any_overlap(variables_read(arena, block_of(arena, (Stmt *)stmt)),
                        variables_written(arena, body)))
            return false;
        used |= list_has(touched_by(arena, body), array);
    }
    return used && array->rank == symbol_own_rank(array) && !symbol_is_through_pointer(array);
}

static bool may_stay(Arena *arena, Block run, const Stmt *stmt)
{
    return !stmt->label && (stmt->kind == STMT_CONTINUE || is_idle(arena, run, stmt));
}

Block run_at(Block block, int loops)
{
    g_autoptr(Arena) arena = arena_new();
    Block run = block_slice(block, 0, 1);

    if (block.count < 2 || !run_can_start(arena, block.items[0]))
        return run;
    for (int i = 1; i < block.count && loops > 1; i++) {
        if (run_welcomes(arena, run, block.items[i])) {
            run = block_slice(block, 0, i + 1);
            loops--;
        } else if (!may_stay(arena, run, block.items[i])) {
            break;
        }
    }
    return run;
}

/* ---- Gathering ---- */

static bool leaves_or_acts(const Stmt *stmt)
{
    return stmt->kind != STMT_DO && stmt->kind != STMT_IF && stmt->kind != STMT_CONTINUE &&
           stmt->kind != STMT_ASSIGN;
}

/* No overlap test guards the move, so it touches nothing that a caller could have passed. */
static bool may_go_first(Arena *arena, Block before, const Stmt *stmt)
{
    Block own = block_of(arena, (Stmt *)stmt);
    const Symbol *array = reallocated_array(stmt);
    const GPtrArray *touched = touched_by(arena, own);

    if (stmt->label || (!array && (stmt->kind != STMT_ASSIGN || stmt_calls(stmt))))
        return false;
    for (guint i = 0; i < touched->len; i++) {
        const Symbol *variable = touched->pdata[i], *root = symbol_root(variable);

        if (variable->is_volatile ||
            (variable != array && !symbol_is_bound(variable) && (root->dummy || root->storage)))
            return false;
    }
    return !any_overlap(variables_written(arena, own), touched_by(arena, before)) &&
           !any_overlap(touched, variables_written(arena, before));
}

static bool is_quiet(const Stmt *loop)
{
    return !block_find(loop->loop.body, leaves_or_acts) && !block_calls(loop->loop.body) &&
           !stmt_calls(loop);
}

/* Extends the run that starts at `start` by the next loop, if all that parts the two can go first
 * or stay. Returns where the run then starts, and moves `*end` past that loop. */
static int gather_next(Arena *arena, Block block, int start, int *end)
{
    Block run = block_slice(block, start, *end), first = NO_STATEMENTS, rest = NO_STATEMENTS;
    int next = *end;

    block_append(arena, &rest, run);
    for (; next < block.count && block.items[next]->kind != STMT_DO; next++) {
        Stmt *stmt = block.items[next];

        if (may_stay(arena, run, stmt))
            block_add(arena, &rest, stmt);
        else if (may_go_first(arena, rest, stmt))
            block_add(arena, &first, stmt);
        else
            return start;
    }
    if (next == block.count || !run_welcomes(arena, run, block.items[next]) ||
        !is_quiet(block.items[next]))
        return start;
    for (int i = 0; i < first.count + rest.count; i++)
        block.items[start + i] = i < first.count ? first.items[i] : rest.items[i - first.count];
    *end = next + 1;
    return start + first.count;
}

static void gather_in(Arena *arena, Block block)
{
    for (int i = 0; i < block.count; i++)
        for (int k = 0; stmt_block(block.items[i], k); k++)
            gather_in(arena, *stmt_block(block.items[i], k));
    for (int start = 0, end = 1; end < block.count; start = end++) {
        const Stmt *first = block.items[start];

        if (first->kind != STMT_DO || first->label || !is_quiet(first) ||
            !run_can_start(arena, first))
            continue;
        for (int before = 0; before < end;) {
            before = end;
            start = gather_next(arena, block, start, &end);
        }
    }
}

void unit_gather_runs(Unit *unit)
{
    g_autoptr(Arena) scratch = arena_new();

    gather_in(scratch, unit->body);
}
