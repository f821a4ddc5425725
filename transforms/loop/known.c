/* Following INTEGER scalars through statements, by symbolic execution. */
#include "transforms/loop/known.h"

#include "analysis/access.h"
#include "analysis/affine.h"
#include "analysis/liveness.h"
#include "analysis/survey.h"
#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"
#include "transforms/loops.h"

enum { LARGEST_VALUE = 32, LOOK_BACK = 32 }; /* in nodes; in statements */

typedef struct {
    Arena *arena;
    GArray *known;
    GPtrArray *used;
    bool aliasing; /* dummies and COMMON may overlap: no run-time test stands guard */
} Follower;

/* NULL if it is not known. */
static const Expr *known_value(const GArray *known, const Symbol *scalar)
{
    for (guint i = 0; i < known->len; i++)
        if (g_array_index(known, Known, i).scalar == scalar)
            return g_array_index(known, Known, i).value;
    return NULL;
}

static bool is_followed(const Symbol *symbol)
{
    return is_lone_scalar(symbol) && symbol->type.base == TYPE_INTEGER;
}

/* The number of nodes; more than LARGEST_VALUE if any is more than arithmetic on scalars. */
static int value_size(const Expr *expr)
{
    int size = 1;

    if (expr->type.base != TYPE_INTEGER || expr->kind == EXPR_ELEMENT || !expr_is_pure(expr) ||
        (expr->kind == EXPR_NAME && symbol_may_be_target(expr->symbol)))
        return LARGEST_VALUE + 1;
    for (int i = 0; i < expr->count; i++)
        size += value_size(expr->operands[i]);
    return size;
}

/* ---- Forgetting ---- */

static bool is_shared(const Symbol *symbol)
{
    symbol = symbol_root(symbol);
    return symbol->dummy || symbol->storage || symbol->saved;
}

static bool find_shared(const Expr *expr, void *data)
{
    *(bool *)data |= expr->kind == EXPR_NAME && is_shared(expr->symbol);
    return true;
}

/* Drops what running `block` may make untrue. */
static void forget(const Follower *follower, Block block)
{
    GArray *known = follower->known;

    if (block_has_label(block) || block_has(block, STMT_ENTRY))
        g_array_set_size(known, 0);
    if (known->len == 0)
        return;

    g_autoptr(Arena) scratch = arena_new();
    const GPtrArray *written = variables_written(scratch, block);

    bool shared_change = block_calls(block);

    for (guint i = 0; follower->aliasing && i < written->len; i++) {
        const Symbol *variable = written->pdata[i];

        shared_change |= is_shared(variable);
    }
    for (guint i = known->len; i-- > 0;) {
        Known entry = g_array_index(known, Known, i);
        bool shared = is_shared(entry.scalar);

        expr_walk(entry.value, find_shared, &shared);
        if ((shared && shared_change) || list_has(written, entry.scalar) ||
            !expr_is_invariant(entry.value, written))
            g_array_remove_index(known, i);
    }
}

/* ---- Following ---- */

static const Expr *with_values(const Expr *expr, void *data)
{
    const Follower *follower = data;

    if (expr->kind == EXPR_NAME) {
        const Expr *value = known_value(follower->known, expr->symbol);

        if (value)
            list_include(follower->used, expr->symbol);
        return value ? value : expr;
    }

    const Expr *made = expr_rewrite_operands(follower->arena, expr, with_values, data);
    bool arithmetic =
        made->type.base == TYPE_INTEGER && !expr_is_reference(made) && made->kind != EXPR_RANGE;

    return made != expr && arithmetic ? affine_simplify(follower->arena, made) : made;
}

static Follower branch_off(const Follower *follower)
{
    Follower branch = *follower;

    branch.known = arena_array(follower->arena, sizeof(Known));
    g_array_append_vals(branch.known, follower->known->data, follower->known->len);
    return branch;
}

static Block follow_block(Follower *follower, Block block);

static void follow_assignment(Follower *follower, const Stmt *stmt, Stmt *made)
{
    const Expr *target = stmt->assign.target, *value = made->assign.value;

    made->assign.target = expr_rewrite_operands(follower->arena, target, with_values, follower);
    forget(follower, block_of(follower->arena, made));
    if (target->kind == EXPR_NAME && is_followed(target->symbol) &&
        value_size(value) <= LARGEST_VALUE && !expr_mentions(value, target->symbol))
        g_array_append_vals(follower->known, &(Known){target->symbol, value}, 1);
}

static void follow_if(Follower *follower, Stmt *made)
{
    Follower other = branch_off(follower);
    int64_t difference = 0;

    made->branch.then = follow_block(follower, made->branch.then);
    made->branch.otherwise = follow_block(&other, made->branch.otherwise);
    for (guint i = follower->known->len; i-- > 0;) {
        Known entry = g_array_index(follower->known, Known, i);
        const Expr *value = known_value(other.known, entry.scalar);

        if (!value || !affine_difference(follower->arena, entry.value, value, &difference) ||
            difference != 0)
            g_array_remove_index(follower->known, i);
    }
}

/* A bound is not to come to depend on what the loop changes. */
static const Expr *steady(const Expr *bound, const Expr *as_written, const GPtrArray *changes)
{
    return expr_is_invariant(bound, changes) ? bound : as_written;
}

static void follow_loop(Follower *follower, const Stmt *stmt, Stmt *made)
{
    const GPtrArray *changes = loop_changes(follower->arena, stmt);

    made->loop.first = steady(made->loop.first, stmt->loop.first, changes);
    made->loop.last = steady(made->loop.last, stmt->loop.last, changes);
    made->loop.step = steady(made->loop.step, stmt->loop.step, changes);
    forget(follower, block_of(follower->arena, made));

    Follower within = branch_off(follower);

    made->loop.body = follow_block(&within, stmt->loop.body);
}

static Stmt *follow_statement(Follower *follower, const Stmt *stmt)
{
    Arena *arena = follower->arena;
    bool understood =
        (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_IF || stmt->kind == STMT_DO) &&
        !stmt_calls(stmt);

    if (stmt->label)
        g_array_set_size(follower->known, 0);
    if (!understood) {
        forget(follower, block_of(arena, (Stmt *)stmt));
        return (Stmt *)stmt;
    }

    Stmt *made =
        stmt_rewrite(arena, stmt, stmt->kind == STMT_ASSIGN ? NULL : with_values, follower);

    made->label = 0;
    if (stmt->kind == STMT_ASSIGN) {
        made->assign.value = with_values(stmt->assign.value, follower);
        follow_assignment(follower, stmt, made);
    } else if (stmt->kind == STMT_IF) {
        follow_if(follower, made);
    } else {
        follow_loop(follower, stmt, made);
    }
    made->label = stmt->label;
    return made;
}

static Block follow_block(Follower *follower, Block block)
{
    Block result = NO_STATEMENTS;

    for (int i = 0; i < block.count; i++)
        block_add(follower->arena, &result, follow_statement(follower, block.items[i]));
    return result;
}

Block known_follow(Arena *arena, Block block, GArray *known, GPtrArray *used)
{
    return follow_block(&(Follower){arena, known, used, false}, block);
}

/* ---- Before the region ---- */

/* Follows what comes shortly before the region, on the way in to it. */
static void follow_up_to(Follower *follower, Block block, const Region *region)
{
    const Stmt *stmt = region->source;
    int place = survey_place(region->facts, region->unit, block, stmt);

    if (place < 0)
        return;

    Stmt *holder = block.items[place];

    if (place > LOOK_BACK)
        g_array_set_size(follower->known, 0);
    for (int i = MAX(place - LOOK_BACK, 0); i < place; i++) {
        if (block.items[i]->kind == STMT_ASSIGN)
            follow_statement(follower, block.items[i]);
        else
            forget(follower, block_slice(block, i, i + 1));
    }
    if (holder->label)
        g_array_set_size(follower->known, 0);
    if (holder != stmt && (stmt_is_loop(holder) || stmt_calls(holder)))
        forget(follower, block_slice(block, place, place + 1));
    for (int i = 0; holder != stmt && stmt_block(holder, i); i++)
        follow_up_to(follower, *stmt_block(holder, i), region);
}

static bool is_linear(Arena *arena, const Expr *value)
{
    Affine form = affine_of(arena, value);

    for (int i = 0; i < form.count; i++)
        if (form.terms[i].term->kind != EXPR_NAME)
            return false;
    return true;
}

GArray *known_on_entry(const Region *region)
{
    Arena *arena = region->arena;
    Follower follower = {arena, arena_array(arena, sizeof(Known)), arena_list(arena), true};

    follow_up_to(&follower, region->unit->body, region);
    for (guint i = follower.known->len; i-- > 0;)
        if (!is_linear(arena, g_array_index(follower.known, Known, i).value))
            g_array_remove_index(follower.known, i);
    return follower.known;
}

/* ---- Through a trip ---- */

GArray *trip_effects(Arena *arena, const Stmt *loop)
{
    Block body = loop->loop.body;
    GPtrArray *varying = variables_written(arena, body);
    GArray *starts = arena_array(arena, sizeof(Known)), *ends = arena_array(arena, sizeof(Known));
    GArray *effects = arena_array(arena, sizeof(TripEffect));

    /* A twin of each scalar names the value with which the trip begins. */
    for (guint i = 0, count = varying->len; i < count; i++) {
        const Symbol *scalar = varying->pdata[i];

        if (!is_followed(scalar) || !read_before_written(body, scalar))
            continue;

        Symbol *twin = NEW(arena, Symbol);

        *twin = (Symbol){.name = arena_printf(arena, "%s'", scalar->name), .type = scalar->type};
        g_ptr_array_add(varying, twin);
        g_array_append_vals(starts, &(Known){scalar, expr_name(arena, twin)}, 1);
    }
    g_array_append_vals(ends, starts->data, starts->len);
    if (starts->len > 0)
        known_follow(arena, body, ends, arena_list(arena));
    for (guint i = 0; i < starts->len; i++) {
        Known start = g_array_index(starts, Known, i);
        const Expr *end = known_value(ends, start.scalar);
        const Expr *growth = end ? integer_binary(arena, OP_SUBTRACT, end, start.value) : NULL;

        if (end && expr_is_invariant(growth, varying))
            g_array_append_vals(effects, &(TripEffect){start.scalar, growth, NULL}, 1);
        else if (end && expr_is_invariant(end, varying))
            g_array_append_vals(effects, &(TripEffect){start.scalar, NULL, end}, 1);
    }
    return effects;
}
