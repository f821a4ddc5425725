/* One walk over a function's statements, which a clock numbers, so that what happened within a
 * loop is what happened since its start. */
#include "backend/c/usage.h"

#include "backend/c/procedure.h"
#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

#include <string.h>

typedef struct {
    CWriter *writer;
    Usage *usage;
    bool helper;
    int clock, last_call;
    int last_shared_write; /* of a variable that the caller can see too */
    int loop_start;        /* of the innermost loop; 0 outside all */
    int vector_loops;      /* that are open */
} Walk;

bool c_is_designator(const Expr *expr)
{
    if (expr->kind == EXPR_SUBSTRING)
        return c_is_designator(expr->operands[0]);
    return (expr->kind == EXPR_NAME || expr->kind == EXPR_ELEMENT) &&
           expr->symbol->kind == SYMBOL_VARIABLE && !symbol_is_bound(expr->symbol);
}

const Use *use_of(const Usage *usage, const Symbol *symbol)
{
    static const Use unused;
    const Use *use = g_hash_table_lookup(usage->uses, symbol);

    return use ? use : &unused;
}

static Use *use_for(Walk *walk, const Symbol *symbol)
{
    Use *use = g_hash_table_lookup(walk->usage->uses, symbol);

    if (!use) {
        use = NEW(walk->writer->lasting, Use);
        use->mentioned = true;
        g_hash_table_insert(walk->usage->uses, (void *)symbol, use);
    }
    return use;
}

static void mention(Walk *walk, const Symbol *symbol)
{
    Use *use = use_for(walk, symbol);

    use->outside_loops |= use->open_loops == 0;
    if (symbol->part)
        mention(walk, symbol->part->of);
}

static void note_write(Walk *walk, const Symbol *symbol)
{
    Use *use = use_for(walk, symbol);

    use->written = true;
    use->last_write = walk->clock;
    if (symbol->dummy || symbol->storage)
        walk->last_shared_write = walk->clock;
    if (symbol->part)
        note_write(walk, symbol->part->of);
}

static void may_write(Walk *walk, const Expr *expr)
{
    if (expr && (c_is_designator(expr) || expr->kind == EXPR_WHOLE || expr->kind == EXPR_SECTION))
        note_write(walk, (expr->kind == EXPR_SUBSTRING ? expr->operands[0] : expr)->symbol);
}

static void note_call(Walk *walk)
{
    walk->usage->calls = true;
    walk->last_call = walk->clock;
}

static void note_label(int label, void *usage)
{
    g_hash_table_add(((Usage *)usage)->labels, GINT_TO_POINTER(label));
}

static bool visit_expr(const Expr *expr, void *data)
{
    Walk *walk = data;

    if (expr_is_reference(expr) || expr->kind == EXPR_CALL)
        mention(walk, expr->symbol);
    if (expr->kind == EXPR_CALL && expr->symbol->kind == SYMBOL_STATEMENT_FUNCTION) {
        expr_walk(expr->symbol->value, visit_expr, walk);
    } else if (expr->kind == EXPR_CALL ||
               (expr->kind == EXPR_INTRINSIC && !intrinsic_is_pure(expr->intrinsic))) {
        note_call(walk);
        for (int i = 0; i < expr->count; i++)
            if (expr->kind != EXPR_CALL || !c_argument_is_read_only(walk->writer, expr, i))
                may_write(walk, expr->operands[i]);
    }
    return true;
}

/* ---- Loops ---- */

static bool is_steady(const Walk *walk, const Expr *expr, int start)
{
    if (expr->kind == EXPR_NAME) {
        const Symbol *symbol = expr->symbol;
        bool no_calls = walk->last_call < start;

        if (use_of(walk->usage, symbol)->last_write >= start || symbol->is_volatile)
            return false;
        if (symbol_is_bound(symbol) && symbol->part->of->assumed_shape)
            return true;
        if (walk->helper && symbol->part && symbol->part->kind == PART_VIEW)
            return true;
        if (symbol->part || symbol->target || symbol_is_dynamic(symbol))
            return walk->helper && !symbol_may_be_target(symbol) && no_calls &&
                   symbol_is_bound(symbol);
        if (walk->helper)
            return no_calls || !symbol->storage;
        if (symbol->dummy)
            return no_calls && walk->last_shared_write < start &&
                   !walk->writer->plan_options->strict_fp;
        return !symbol->storage && (no_calls || !symbol->saved || symbol->kind == SYMBOL_CONSTANT);
    }
    if (expr->kind == EXPR_ELEMENT || expr->kind == EXPR_CALL || expr->kind == EXPR_SUBSTRING ||
        (expr->kind == EXPR_INTRINSIC && expr->intrinsic != INTRINSIC_MIN &&
         expr->intrinsic != INTRINSIC_MAX))
        return false;
    for (int i = 0; i < expr->count; i++)
        if (!is_steady(walk, expr->operands[i], start))
            return false;
    return true;
}

/* `loop` is NULL for one that has no variable. Returns when the loop around it started. */
static int enter_loop(Walk *walk, const Loop *loop)
{
    int outer_start = walk->loop_start;

    walk->loop_start = ++walk->clock;
    if (loop) {
        expr_walk(loop->first, visit_expr, walk);
        expr_walk(loop->last, visit_expr, walk);
        expr_walk(loop->step, visit_expr, walk);
        /* The vector back end writes its own loops, over variables that are declared already. */
        if (walk->vector_loops > 0)
            mention(walk, loop->variable);
        note_write(walk, loop->variable);
        use_for(walk, loop->variable)->counts = true;
        use_for(walk, loop->variable)->open_loops++;
    }
    return outer_start;
}

static void leave_loop(Walk *walk, int outer_start, const Loop *loop, const void *node)
{
    int start = walk->loop_start;

    if (loop) {
        use_for(walk, loop->variable)->open_loops--;
        if (is_steady(walk, loop->last, start) && is_steady(walk, loop->step, start))
            g_hash_table_add(walk->usage->steady_loops, (void *)node);
    }
    walk->loop_start = outer_start;
}

/* ---- Statements ---- */

static void visit_item(Walk *walk, const Expr *item, bool input)
{
    if (item->kind != EXPR_IMPLIED_DO) {
        expr_walk(item, visit_expr, walk);
        may_write(walk, input ? item : NULL);
        return;
    }

    Loop loop = c_implied_loop(item);
    int outer_start = enter_loop(walk, &loop);

    for (int i = 3; i < item->count; i++)
        visit_item(walk, item->operands[i], input);
    leave_loop(walk, outer_start, &loop, item);
}

static void visit_io(Walk *walk, const Stmt *stmt)
{
    bool input = stmt->io.kind == IO_READ;

    for (int i = 0; i < stmt->io.specifier_count; i++) {
        const char *keyword = stmt->io.specifiers[i].keyword;
        const Expr *value = stmt->io.specifiers[i].value;

        expr_walk(value, visit_expr, walk);
        if (value && strcmp(keyword, "NML") == 0) {
            for (guint k = 0; k < value->symbol->members->len; k++) {
                mention(walk, value->symbol->members->pdata[k]);
                note_write(walk, value->symbol->members->pdata[k]);
            }
        } else if (value && strcmp(keyword, "FMT") != 0 &&
                   (strcmp(keyword, "UNIT") != 0 || value->type.base == TYPE_CHARACTER)) {
            may_write(walk, value);
        }
    }
    for (int i = 0; i < stmt->io.item_count; i++)
        visit_item(walk, stmt->io.items[i], input);
}

static void visit_helper(Walk *walk, const Helper *helper)
{
    const Usage *inner = usage_of_helper(walk->writer, helper);
    const GPtrArray *lists[] = {helper->arrays, helper->inputs, helper->results};

    if (inner->calls)
        note_call(walk);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (guint k = 0; lists[i] && k < lists[i]->len; k++) {
            const Symbol *symbol = lists[i]->pdata[k];

            mention(walk, symbol);
            if (use_of(inner, symbol)->written &&
                (lists[i] != helper->inputs || symbol->type.base == TYPE_CHARACTER))
                note_write(walk, symbol);
        }
    }
}

static bool visit_stmt(Stmt *stmt, void *data);

static void visit_loop(Walk *walk, const Stmt *stmt)
{
    const Loop *loop = stmt->kind == STMT_DO ? &stmt->loop : NULL;
    bool vector = loop && loop->marks && loop->marks->vector;

    walk->vector_loops += vector;

    int outer_start = enter_loop(walk, loop);

    if (!loop)
        expr_walk(stmt->repeat.condition, visit_expr, walk);
    block_walk(*stmt_block(stmt, 0), visit_stmt, walk);
    leave_loop(walk, outer_start, loop, stmt);
    walk->vector_loops -= vector;
}

static bool visit_stmt(Stmt *stmt, void *data)
{
    Walk *walk = data;

    walk->clock++;
    stmt_walk_branches(stmt, note_label, walk->usage);
    switch (stmt->kind) {
    case STMT_DO:
    case STMT_WHILE:
        visit_loop(walk, stmt);
        return false;
    case STMT_HELPER:
        visit_helper(walk, stmt->helper);
        return false;
    case STMT_IO:
        visit_io(walk, stmt);
        return false;
    case STMT_ASSIGN_LABEL:
        expr_walk(stmt->assign.target, visit_expr, walk);
        may_write(walk, stmt->assign.target);
        list_include(walk->usage->assigned, GINT_TO_POINTER(stmt->assign.value->label));
        return false;
    case STMT_OPENMP:
        note_call(walk);
        break;
    case STMT_ASSIGN:
        may_write(walk, stmt->assign.target);
        break;
    default:
        break;
    }
    stmt_walk_exprs(stmt, visit_expr, walk);
    return true;
}

static const Usage *usage_for(CWriter *writer, const void *key, Block body, bool helper)
{
    Arena *arena = writer->lasting;
    Usage *usage = g_hash_table_lookup(writer->usages, (void *)key);

    if (usage)
        return usage;
    usage = NEW(arena, Usage);
    *usage = (Usage){.uses = arena_map(arena),
                     .labels = arena_map(arena),
                     .steady_loops = arena_map(arena),
                     .assigned = arena_list(arena)};
    g_hash_table_insert(writer->usages, (void *)key, usage);

    Walk walk = {.writer = writer, .usage = usage, .helper = helper};

    block_walk(body, visit_stmt, &walk);
    usage->complete = true;
    return usage;
}

const Usage *usage_of(CWriter *writer, Block body)
{
    return usage_for(writer, body.items, body, false);
}

const Usage *usage_of_helper(CWriter *writer, const Helper *helper)
{
    return usage_for(writer, helper, helper ? helper->body : NO_STATEMENTS, true);
}

Loop c_implied_loop(const Expr *implied_do)
{
    const Expr *const *operands = implied_do->operands;

    return (Loop){.variable = implied_do->symbol,
                  .first = operands[0],
                  .last = operands[1],
                  .step = operands[2]};
}
