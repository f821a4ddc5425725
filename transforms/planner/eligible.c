/* What keeps a loop as it was written, whatever its dependences. */
#include "transforms/planner/eligible.h"

#include "analysis/access.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

/* A larger nest is planned a part at a time: its tests would be many, and its copy long. */
enum { MOST_STATEMENTS = 250, DEEPEST_NEST = 12 };

/* The time to plan a loop grows as the square of these, or faster. */
enum { MOST_ELEMENTS = 4000, DEEPEST_BLOCK = 100 };

static Verdict check_kind(Arena *arena, const Stmt *stmt, int depth)
{
    switch (stmt->kind) {
    case STMT_DO:
        if (stmt->loop.variable->type.base != TYPE_INTEGER)
            return decline(arena, stmt->span, "the DO variable %s is not an INTEGER",
                           stmt->loop.variable->name);
        break;
    case STMT_EXIT:
    case STMT_CYCLE:
        if (stmt->depth >= depth)
            return decline(arena, stmt->span, "a branch leaves the loop");
        break;
    case STMT_GOTO:
    case STMT_COMPUTED_GOTO:
    case STMT_ASSIGNED_GOTO:
    case STMT_ARITHMETIC_IF:
    case STMT_ASSIGN_LABEL:
        return decline(arena, stmt->span, "it has a branch that leaves it or that no IF can spell");
    case STMT_RETURN:
        return decline(arena, stmt->span, "a RETURN leaves the loop");
    case STMT_STOP:
    case STMT_ERROR_STOP:
    case STMT_PAUSE:
        return decline(arena, stmt->span, "it may stop the program");
    case STMT_IO:
        return decline(arena, stmt->span, "its input or output must stay in order");
    case STMT_ENTRY:
        return decline(arena, stmt->span, "it holds an ENTRY");
    case STMT_OPENMP:
        if (!stmt->openmp->planned)
            return decline(arena, stmt->span, "it holds an OpenMP directive");
        break;
    case STMT_ASSIGN:
    case STMT_IF:
    case STMT_SELECT:
    case STMT_WHILE:
    case STMT_CALL:
    case STMT_CONTINUE:
    case STMT_HELPER:
        break;
    }
    return allow();
}

static bool find_alternate_return(const Expr *expr, void *found)
{
    *(bool *)found |= expr->kind == EXPR_LABEL;
    return true;
}

static Verdict check_flow(Arena *arena, const Stmt *stmt, int depth)
{
    Verdict verdict = check_kind(arena, stmt, depth);
    bool is_loop = stmt->kind == STMT_DO || stmt->kind == STMT_WHILE, returns = false;

    stmt_walk_exprs(stmt, find_alternate_return, &returns);
    if (verdict.allowed && returns)
        return decline(arena, stmt->span, "it has a call with an alternate return");
    for (int k = 0; verdict.allowed && stmt_block(stmt, k); k++) {
        Block block = *stmt_block(stmt, k);

        for (int i = 0; verdict.allowed && i < block.count; i++)
            verdict = check_flow(arena, block.items[i], depth + is_loop);
    }
    return verdict;
}

static Verdict check_variables(Arena *arena, const Stmt *stmt)
{
    g_autoptr(Arena) scratch = arena_new();
    Block block = block_of(scratch, (Stmt *)stmt);
    GArray *accesses = accesses_of(scratch, block);
    GPtrArray *written = variables_written(scratch, block);

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);
        const Symbol *variable = access->variable;
        Span span = access_span(access);

        if (variable->is_volatile)
            return decline(arena, span, "%s is VOLATILE", variable->name);
        if (variable->type.base == TYPE_CHARACTER && access->stmt->kind != STMT_IO)
            return decline(arena, span, "it works on the CHARACTER variable %s", variable->name);
        for (guint k = 0; symbol_root(variable)->storage && k < written->len; k++) {
            const Symbol *other = written->pdata[k];

            if (symbol_root(other) != symbol_root(variable) &&
                symbol_root(variable)->storage->overlaid && variables_overlap(other, variable))
                return decline(arena, span, "%s and %s share storage by EQUIVALENCE",
                               variable->name, other->name);
        }
    }
    return allow();
}

static bool find_opaque_call(const Expr *expr, void *data)
{
    const Expr **call = data;

    if (expr->kind == EXPR_CALL && expr->symbol->effects && expr->symbol->effects->opaque)
        *call = expr;
    return true;
}

static Verdict decline_call(Arena *arena, const Stmt *stmt)
{
    const Expr *call = NULL;

    stmt_walk_exprs(stmt, find_opaque_call, &call);
    if (!call)
        return decline(arena, stmt->span, "a statement has effects that must stay in order");
    return decline(
        arena, call->span, "it calls %s, %s", call->symbol->name,
        call->symbol->dummy ? "an argument that may stand for any procedure"
        : call->symbol->effects->arguments
            ? "which does I/O, stops, keeps a state, or uses COMMON that is not declared here"
            : "whose effects cannot be seen in the files given");
}

static bool is_changed(const GPtrArray *written, const Symbol *variable)
{
    for (guint i = 0; i < written->len; i++)
        if (symbol_root(written->pdata[i]) == variable ||
            may_point_to(written->pdata[i], variable) || may_point_to(variable, written->pdata[i]))
            return true;
    return false;
}

/* A helper has its variables by value or as `restrict`, which a procedure in COMMON would miss. */
static Verdict check_calls(Arena *arena, const Stmt *stmt)
{
    g_autoptr(Arena) scratch = arena_new();
    Block block = block_of(scratch, (Stmt *)stmt);
    GArray *accesses = accesses_of(scratch, block);
    GPtrArray *written = variables_written(scratch, block);
    const Stmt *found = block_find(block, stmt_has_side_effects);

    if (found)
        return decline_call(arena, found);
    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (!access->expr && stmt_calls(access->stmt) &&
            (access->variable->storage || symbol_may_be_target(access->variable)) &&
            is_changed(written, access->variable))
            return decline(arena, access->stmt->span,
                           "it changes %s, which a procedure that it calls can reach by itself",
                           access->variable->name);
    }
    return allow();
}

Verdict helper_can_hold(Arena *arena, const Stmt *stmt)
{
    Verdict verdict = check_flow(arena, stmt, 0);

    if (verdict.allowed)
        verdict = check_calls(arena, stmt);
    return verdict.allowed ? check_variables(arena, stmt) : verdict;
}

typedef struct {
    int elements, depth;
    const Stmt *labelled;
} Census;

static bool count_element(const Expr *expr, void *census)
{
    ((Census *)census)->elements += expr->kind == EXPR_ELEMENT;
    return true;
}

static void take_census(Census *census, Block block, int depth)
{
    census->depth = MAX(census->depth, depth);
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        stmt_walk_exprs(stmt, count_element, census);
        if (stmt->label && !census->labelled)
            census->labelled = stmt;
        for (int k = 0; stmt_block(stmt, k); k++)
            take_census(census, *stmt_block(stmt, k), depth + 1);
    }
}

Verdict region_can_hold(Arena *arena, const Stmt *loop)
{
    bool innermost = !block_has(loop->loop.body, STMT_DO);
    Verdict verdict = innermost ? check_kind(arena, loop, 0) : check_flow(arena, loop, 0);
    Census census = {0};

    take_census(&census, loop->loop.body, 0);
    if (!verdict.allowed)
        return verdict;
    if (census.labelled)
        return decline(arena, census.labelled->span,
                       "a branch that no IF can spell goes to label %d", census.labelled->label);
    if (!innermost && block_size(loop->loop.body) > MOST_STATEMENTS)
        return decline(arena, loop->span,
                       "it has over %d statements, so its inner loops are planned one by one",
                       MOST_STATEMENTS);
    if (block_depth(loop->loop.body) >= DEEPEST_NEST)
        return decline(arena, loop->span,
                       "it is over %d loops deep, so its inner loops are planned one by one",
                       DEEPEST_NEST);
    if (census.depth > DEEPEST_BLOCK)
        return decline(arena, loop->span, "its blocks and ELSE IFs nest more than %d deep",
                       DEEPEST_BLOCK);
    if (census.elements > MOST_ELEMENTS)
        return decline(arena, loop->span, "it has over %d references to arrays", MOST_ELEMENTS);
    return check_variables(arena, overlay_respelled(arena, loop));
}
