/* Outlining: how each variable of some statements reaches the helper that holds them. */
#include "transforms/outline.h"

#include "analysis/access.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/marks.h"

typedef struct {
    Arena *arena;
    GPtrArray *variables;
    const Stmt *skipped;
} Mentions;

static bool note_variable(const Expr *expr, void *data)
{
    if (expr_is_reference(expr) && expr->symbol->kind == SYMBOL_VARIABLE)
        list_include(data, expr->symbol);
    return true;
}

/* The locals of a helper within are its own affair. */
static bool note_variables(Stmt *stmt, void *data)
{
    const Mentions *mentions = data;

    if (stmt == mentions->skipped)
        return false;
    if (stmt->kind == STMT_HELPER) {
        list_include_all(mentions->variables, stmt->helper->inputs);
        list_include_all(mentions->variables, stmt->helper->arrays);
        list_include_all(mentions->variables, stmt->helper->results);
        return false;
    }
    if (stmt->kind == STMT_DO) {
        list_include(mentions->variables, stmt->loop.variable);
        if (stmt->loop.marks && stmt->loop.marks->worthwhile)
            expr_walk(stmt->loop.marks->worthwhile, note_variable, mentions->variables);
    }
    stmt_walk_exprs(stmt, note_variable, mentions->variables);
    return true;
}

static GPtrArray *variables_named(Arena *arena, Block block, const Stmt *skipped)
{
    Mentions mentions = {arena, arena_list(arena), skipped};

    block_walk(block, note_variables, &mentions);
    return mentions.variables;
}

Helper *outline(const Region *region, const Stmt *place, Block body, const GPtrArray *wanted,
                const char *name, const char *comment)
{
    Arena *arena = region->arena;
    Helper *helper = NEW(arena, Helper);
    GPtrArray *variables = variables_named(arena, body, NULL);
    GPtrArray *written = variables_written(arena, body);
    GPtrArray *elsewhere = place ? variables_named(arena, region->body, place) : arena_list(arena);
    const Stmt *end = place ? place : region->body.items[region->body.count - 1];

    *helper = (Helper){name,
                       comment,
                       body,
                       arena_list(arena),
                       arena_list(arena),
                       arena_list(arena),
                       arena_list(arena)};
    for (guint i = 0; i < variables->len; i++) {
        const Symbol *variable = variables->pdata[i];
        GPtrArray *way = helper->locals;

        if (variable->rank > 0) {
            if (!variable->temporary || list_has(elsewhere, variable))
                way = helper->arrays;
        } else if (!list_has(written, variable)) {
            way = helper->inputs;
        } else if ((wanted && list_has(wanted, variable)) || live_after(region, end, variable)) {
            way = helper->results;
        } else if ((!variable->temporary || list_has(elsewhere, variable)) &&
                   read_before_written(body, variable)) {
            way = helper->inputs;
        }
        g_ptr_array_add(way, (void *)variable);
    }
    return helper;
}

Stmt *outline_call(Arena *arena, const Stmt *from, Helper *helper)
{
    Stmt *call = stmt_new(arena, STMT_HELPER, from);

    call->helper = helper;
    return call;
}

const char *outline_name(const Region *region, const Stmt *loop, const char *role)
{
    g_autofree char *unit = g_ascii_strdown(region->unit->name ? region->unit->name : "main", -1);

    return arena_printf(region->arena, "%s_%s_%d", unit, role, span_line(loop->span));
}
