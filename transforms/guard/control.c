/* Replaying the loops and IFs of a nest, for last values and for passes over index arrays. */
#include "transforms/guard/control.h"

#include "analysis/access.h"
#include "analysis/affine.h"
#include "analysis/liveness.h"
#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loops.h"

static void record_scopes(Control *control, Block block, const Nesting *scope)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        g_hash_table_insert(control->scopes, (void *)stmt, (void *)scope);
        for (int k = 0; stmt_block(stmt, k); k++) {
            Nesting *inner = NEW(control->arena, Nesting);

            *inner = (Nesting){stmt, k, scope};
            record_scopes(control, *stmt_block(stmt, k), inner);
        }
    }
}

Control *control_of(Arena *arena, Block block)
{
    Control *control = NEW(arena, Control);

    *control = (Control){arena, block, accesses_of(arena, block), variables_written(arena, block),
                         arena_map(arena)};
    record_scopes(control, block, NULL);
    return control;
}

const Nesting *control_scope(const Control *control, const Stmt *stmt)
{
    return g_hash_table_lookup(control->scopes, stmt);
}

bool control_can_replay(const Control *control, const Nesting *scope, const Expr *expr)
{
    g_autoptr(GPtrArray) changing = g_ptr_array_copy(control->written, NULL, NULL);

    for (; scope; scope = scope->outer)
        if (scope->stmt->kind == STMT_DO)
            g_ptr_array_remove(changing, (void *)scope->stmt->loop.variable);
    return expr_is_invariant(expr, changing);
}

static bool cuts_loop_short(const Stmt *stmt)
{
    return stmt->kind != STMT_CYCLE && !stmt_falls_through(stmt);
}

static bool bounds_can_replay(const Control *control, const Nesting *scope, const Loop *loop)
{
    return loop->variable->type.base == TYPE_INTEGER &&
           control_can_replay(control, scope, loop->first) &&
           control_can_replay(control, scope, loop->last) &&
           control_can_replay(control, scope, loop->step) &&
           !block_find(loop->body, cuts_loop_short);
}

static bool replay_loop(const Control *control, const Nesting *scope, Block *body)
{
    Arena *arena = control->arena;
    Loop loop = scope->stmt->loop;

    if (!bounds_can_replay(control, scope->outer, &loop) || block_has(loop.body, STMT_CYCLE))
        return false;
    if (list_has(variables_read(arena, *body), loop.variable)) {
        loop.body = *body;
        *body = block_of(arena, stmt_do(arena, scope->stmt, loop));
    } else {
        const Expr *runs = expr_binary(arena, OP_GT, loop_trips(arena, &loop),
                                       expr_integer(arena, loop.variable->type, 0));

        *body = block_of(arena, stmt_if(arena, NULL, runs, *body, NO_STATEMENTS));
    }
    return true;
}

static bool replay_branch(const Control *control, const Nesting *scope, Block *body)
{
    Arena *arena = control->arena;
    const Expr *condition = scope->stmt->branch.condition;

    if (!control_can_replay(control, scope->outer, condition))
        return false;
    if (scope->block == 1)
        condition = expr_unary(arena, OP_NOT, condition);
    *body = block_of(arena, stmt_if(arena, NULL, condition, *body, NO_STATEMENTS));
    return true;
}

bool control_replay(const Control *control, const Nesting *scope, Block *body)
{
    for (; scope; scope = scope->outer) {
        StmtKind kind = scope->stmt->kind;

        if (!(kind == STMT_DO && replay_loop(control, scope, body)) &&
            !(kind == STMT_IF && replay_branch(control, scope, body)))
            return false;
    }
    return true;
}

/* Appends what leaves in `counter` the value that the nest leaves. The last loop on it decides,
 * provided that it starts whenever an earlier one has. */
static bool replay_counter(const Control *control, const Symbol *counter, Block *replay)
{
    Arena *arena = control->arena;
    const GArray *accesses = control->accesses;
    const Stmt *last = NULL;

    for (guint i = accesses->len; i-- > 0;) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (access->variable != counter || !access->write)
            continue;
        if (access->stmt->kind != STMT_DO)
            return false;
        if (!last)
            last = access->stmt;

        const Nesting *scope = control_scope(control, access->stmt);

        while (scope && scope != control_scope(control, last))
            scope = scope->outer;
        if (scope != control_scope(control, last))
            return false;
    }
    if (!last || !bounds_can_replay(control, control_scope(control, last), &last->loop))
        return false;

    Block body =
        block_of(arena, stmt_set(arena, NULL, counter, loop_exit_value(arena, &last->loop)));

    if (!control_replay(control, control_scope(control, last), &body))
        return false;
    block_append(arena, replay, body);
    return true;
}

/* The replayed loops get variables of their own, so as to leave the nest's alone. */
static Block with_own_counters(Region *region, Block block)
{
    for (int i = 0; i < block.count; i++) {
        Stmt *stmt = block.items[i];

        if (stmt->kind == STMT_DO) {
            const Symbol *old = stmt->loop.variable;

            stmt->origin = NULL; /* which spares it the planner */
            stmt->loop.variable = unit_temporary(region->arena, region->unit, old->name, old->type);
            stmt->loop.body = block_substitute(region->arena, stmt->loop.body, old,
                                               expr_name(region->arena, stmt->loop.variable));
        }
        if (stmt_block(stmt, 0))
            with_own_counters(region, *stmt_block(stmt, 0));
    }
    return block;
}

void control_keep_counters(Region *region)
{
    Arena *arena = region->arena;
    const Control *control = control_of(arena, region->body);
    const Stmt *end = region->body.items[region->body.count - 1];
    const GPtrArray *counters = block_counters(arena, region->body);
    Block before = NO_STATEMENTS, after = NO_STATEMENTS;

    for (guint i = 0; i < counters->len; i++) {
        const Symbol *counter = counters->pdata[i];
        Block replay = NO_STATEMENTS;

        if (!live_after(region, end, counter) || !replay_counter(control, counter, &replay))
            continue;
        if (!always_written(replay, counter)) {
            const Symbol *old = unit_temporary(
                arena, region->unit, arena_printf(arena, "OLD_%s", counter->name), counter->type);

            block_add(arena, &before, stmt_set(arena, NULL, old, expr_name(arena, counter)));
            block_add(arena, &after, stmt_set(arena, NULL, counter, expr_name(arena, old)));
        }
        block_append(arena, &after, with_own_counters(region, replay));
    }
    block_append(arena, &before, region->body);
    block_append(arena, &before, after);
    region->body = before;
}
