/* Inlining of statement functions, and of small routines from the files given.
 *
 *     DO I = 1, N                       DO I = 1, N
 *       B(I) = SLOPE(A(I) - X)    =>      D = A(I) - X
 *                                         SLOPE2 = 0
 *                                         IF (D > 0) SLOPE2 = D*D
 *                                         B(I) = SLOPE2 */
#include "analysis/access.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/arguments.h"
#include "transforms/loop/branches.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

enum { LARGEST_BODY = 60, LARGEST_VALUE = 4000, DEEPEST_CALL = 3, MOST_TRIPS = 16 };

typedef struct {
    Arena *arena;
    const Facts *facts;
    Unit *unit;
    int depth;        /* of calls */
    const Stmt *loop; /* whose remark stands for the loops that are inlined */
    const Stmt *stmt; /* being rewritten */
    Block before;     /* the bodies that it calls */
    Verdict verdict;  /* on that statement */
    Verdict refusal;  /* the last one */
    int inlined;
} Inliner;

/* A unit that takes temporaries without the original seeing them. */
static Unit *scratch_unit(Arena *arena, const Unit *unit)
{
    Unit *copy = arena_copy(arena, unit, sizeof *unit);

    copy->symbols = arena_list(arena);
    g_ptr_array_extend(copy->symbols, unit->symbols, NULL, NULL);
    return copy;
}

static Block inline_block(Inliner *inliner, Block block);

/* The callee's body with its own calls inlined, and no RETURN. */
static Verdict flat_body(const Inliner *outer, const Expr *call, const Unit *callee, Block *body)
{
    Arena *arena = outer->arena;
    const char *name = call->symbol->name;

    if (!callee)
        return decline(arena, call->span, "%s is not among the files given", name);
    if (outer->depth == DEEPEST_CALL || block_size(callee->body) > LARGEST_BODY)
        return decline(arena, call->span, "%s is too large", name);

    Inliner inner = {.arena = arena,
                     .facts = outer->facts,
                     .unit = scratch_unit(arena, callee),
                     .depth = outer->depth + 1,
                     .loop = outer->loop};

    if (block_can_lose_jumps(callee->body, STMT_RETURN)) {
        *body = inline_block(&inner, block_without_jumps(arena, callee->body, STMT_RETURN));
        if (callee->entries->len == 1 && block_size(*body) <= LARGEST_BODY &&
            block_check_plain(arena, *body).allowed)
            return allow();
    }
    return decline(arena, call->span, "%s holds more than assignments, IFs and loops", name);
}

/* A long loop does as well where it is. */
static Verdict adopt_loops(const Inliner *inliner, const Expr *call, Block body)
{
    const GPtrArray *loops = block_loops(inliner->arena, body);
    int64_t trips = 0;

    for (guint i = 0; i < loops->len; i++) {
        Stmt *loop = loops->pdata[i];

        loop->origin = stmt_source(inliner->loop);
        if (inliner->depth == 0 &&
            (!loop_constant_trips(inliner->arena, &loop->loop, &trips) || trips > MOST_TRIPS))
            return decline(inliner->arena, call->span, "%s holds a loop that may be long",
                           call->symbol->name);
    }
    return allow();
}

static const Expr *inline_calls(const Expr *expr, void *data);

static const Expr *apply_statement_function(Inliner *inliner, const Expr *call)
{
    const Symbol *function = call->symbol;
    bool simple = call->type.base != TYPE_CHARACTER;

    for (int i = 0; i < call->count; i++)
        simple &= expr_is_pure(call->operands[i]) &&
                  call->operands[i]->type.base != TYPE_CHARACTER &&
                  type_equal(call->operands[i]->type,
                             ((const Symbol *)function->members->pdata[i])->type);
    if (!simple) {
        inliner->verdict =
            decline(inliner->arena, call->span, "%s takes more than numbers", function->name);
        return call;
    }

    const Expr *value = statement_function_value(inliner->arena, function, call->operands);

    if (expr_is_larger(value, LARGEST_VALUE)) {
        inliner->verdict =
            decline(inliner->arena, call->span, "%s is too long to write out", function->name);
        return call;
    }
    return expr_convert(inliner->arena, call->type, inline_calls(value, inliner));
}

static const Expr *inline_routine(Inliner *inliner, const Expr *call)
{
    const Unit *callee = facts_callee(inliner->facts, call->symbol);
    Block body = NO_STATEMENTS, bound = NO_STATEMENTS;
    const Expr *value = call;
    Verdict verdict = flat_body(inliner, call, callee, &body);

    if (verdict.allowed)
        verdict = bind_arguments(inliner->arena, inliner->unit, inliner->stmt, call, callee, body,
                                 &bound, &value);
    if (verdict.allowed)
        verdict = adopt_loops(inliner, call, bound);
    inliner->verdict = verdict;
    block_append(inliner->arena, &inliner->before, bound);
    return verdict.allowed ? value : call;
}

static bool is_lazy(const Expr *expr)
{
    return (expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR)) ||
           (expr->kind == EXPR_INTRINSIC && expr->intrinsic == INTRINSIC_MERGE);
}

static const Expr *inline_calls(const Expr *expr, void *data)
{
    Inliner *inliner = data;
    int bodies = inliner->before.count;
    const Expr *made = expr_rewrite_operands(inliner->arena, expr, inline_calls, data);

    if (is_lazy(expr) && inliner->before.count > bodies && inliner->verdict.allowed)
        inliner->verdict = decline(inliner->arena, expr->span, "a call here may be skipped");
    if (made->kind != EXPR_CALL || !inliner->verdict.allowed)
        return made;
    return made->symbol->kind == SYMBOL_STATEMENT_FUNCTION ? apply_statement_function(inliner, made)
                                                           : inline_routine(inliner, made);
}

/* All of a statement's calls are inlined, or none is. */
static Stmt *inline_statement(Inliner *inliner, const Stmt *stmt, Block *result)
{
    Arena *arena = inliner->arena;
    guint symbols = inliner->unit->symbols->len;
    bool simple = stmt->kind == STMT_ASSIGN || stmt->kind == STMT_IF ||
                  (stmt->kind == STMT_CALL && stmt->value->kind == EXPR_CALL);

    if (!simple || stmt->label || !stmt_calls(stmt))
        return stmt_rewrite(arena, stmt, NULL, NULL);
    inliner->stmt = stmt;
    inliner->before = NO_STATEMENTS;
    inliner->verdict = allow();

    Stmt *made = stmt_rewrite(arena, stmt, inline_calls, inliner);

    if (inliner->verdict.allowed && stmt->kind != STMT_CALL && stmt_calls(made))
        inliner->verdict = decline(arena, stmt->span, "an intrinsic here has effects of its own");
    if (!inliner->verdict.allowed) {
        inliner->refusal = inliner->verdict;
        g_ptr_array_set_size(inliner->unit->symbols, (int)symbols);
        return stmt_rewrite(arena, stmt, NULL, NULL);
    }
    inliner->inlined++;
    block_append(arena, result, inliner->before);
    return stmt->kind == STMT_CALL ? NULL : made;
}

static Block inline_block(Inliner *inliner, Block block)
{
    Block result = NO_STATEMENTS;

    for (int i = 0; i < block.count; i++) {
        Stmt *made = inline_statement(inliner, block.items[i], &result);

        for (int j = 0; made && stmt_block(made, j); j++)
            *stmt_block(made, j) = inline_block(inliner, *stmt_block(made, j));
        if (made)
            block_add(inliner->arena, &result, made);
    }
    return result;
}

Verdict inline_check(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    Inliner inliner = {.arena = arena, .facts = region->facts, .loop = loop};

    inliner.refusal =
        decline(arena, loop->span, "no assignment, IF or CALL in the loop calls a routine");
    if (block_calls(loop->loop.body)) {
        inliner.unit = scratch_unit(arena, region->unit);
        inline_block(&inliner, loop->loop.body);
    }
    return inliner.inlined > 0 ? allow() : inliner.refusal;
}

void inline_apply(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    Inliner inliner = {.arena = arena, .facts = region->facts, .unit = region->unit, .loop = loop};
    Block body = inline_block(&inliner, loop->loop.body);

    region_replace(region, loop, block_of(arena, loop_with_body(arena, loop, body)), "inline");
}
