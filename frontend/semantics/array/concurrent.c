/* A nest of DO loops, marked as independent. The source leaves their order open, so the index that
 * steps through memory goes innermost. */
#include "frontend/semantics/array/concurrent.h"

#include "frontend/part.h"
#include "frontend/semantics/array/block.h"
#include "frontend/semantics/array/counter.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/reference.h"

#include <string.h>

struct Concurrent {
    Header header;
    Stmt *outermost;
    guint hidden;
};

/* Each trip has a variable of this name for itself. */
static Block make_local(Scope *scope, const Syntax *syntax, bool initialized)
{
    if (syntax->kind != SYNTAX_NAME)
        fail(scope, syntax->span, "expected the name of a variable");
    const Expr *outer = resolve_name(scope, syntax);
    const Symbol *original = outer->symbol;

    require_writable(scope, outer);
    if (symbol_has_descriptor(original) || symbol_is_dynamic(original) ||
        symbol_elements(original) < 0 || type_size(original->type) < 0 ||
        (initialized && original->rank > 0))
        refuse(scope, syntax->span,
               initialized ? "LOCAL_INIT arrays and pointers"
                           : "LOCAL pointers, and variables sized at run time,");
    Symbol *local =
        scope_temporary(scope, arena_printf(scope->scratch, "%s_", syntax->text), original->type);

    local->span = syntax->span;
    local->rank = original->rank;
    local->dimensions = original->dimensions;
    scope_hide(scope, syntax->text, name_of(local));
    return initialized ? block_assigning(scope, expr_name(scope->arena, local), outer)
                       : NO_STATEMENTS;
}

/* SHARED and DEFAULT say what the analysis finds out anyway. */
static Block read_locality(Scope *scope, const Syntax *clause)
{
    static const char *const known[] = {"LOCAL", "LOCAL_INIT", "SHARED", "DEFAULT", NULL};
    Block start = NO_STATEMENTS;

    for (; clause; clause = clause->next) {
        const char *word = clause->text;

        if (!clause->first || !g_strv_contains(known, word))
            fail(scope, clause->span, "expected LOCAL, LOCAL_INIT, SHARED, REDUCE or DEFAULT");
        for (const Syntax *name = clause->first; name && g_str_has_prefix(word, "LOCAL");
             name = name->next)
            block_append(scope->arena, &start, make_local(scope, name, strcmp(word, "LOCAL") != 0));
    }
    return start;
}

/* Gives the loops of the nest the controls of the header, whose first is the innermost. */
static Block *set_controls(Scope *scope, const Concurrent *concurrent)
{
    Stmt *stmt = concurrent->outermost;

    for (int i = concurrent->header.rank - 1;; i--, stmt = stmt->loop.body.items[0]) {
        Block body = stmt->loop.body;

        stmt->loop = concurrent->header.loops[i];
        stmt->loop.independent = true;
        stmt->loop.body = body;
        if (i == 0)
            return &stmt->loop.body;
        if (body.count == 0)
            block_add(scope->arena, &stmt->loop.body, stmt_new(scope->arena, STMT_DO, NULL));
    }
}

const Concurrent *concurrent_open(Scope *scope, const Statement *statement, Stmt *outermost,
                                  Block **body)
{
    Concurrent *concurrent = NEW(scope->scratch, Concurrent);

    concurrent->outermost = outermost;
    concurrent->hidden = scope->hidden->len;
    concurrent->header = resolve_header(scope, statement);
    *body = set_controls(scope, concurrent);
    if (concurrent->header.mask) {
        Frame outer = frame_open(scope);
        const Expr *mask =
            settled(scope, resolve_typed(scope, concurrent->header.mask, TYPE_LOGICAL, "a mask"));
        Block test = block_under(scope, mask, NO_STATEMENTS);

        **body = frame_around(scope, frame_close(scope, outer), test);
        *body = &test.items[0]->branch.then;
    }
    **body = read_locality(scope, statement->items);
    return concurrent;
}

/* The bounds are evaluated once, even those of inner loops. */
static Block save_bounds(Scope *scope, const Concurrent *concurrent, Block body)
{
    Frame outer = frame_open(scope);

    for (int i = 0; i < concurrent->header.rank - 1; i++) {
        Loop *loop = &concurrent->header.loops[i];
        const Expr **bounds[] = {&loop->first, &loop->last, &loop->step};

        for (int k = 0; k < 3; k++)
            if (block_defines(body, *bounds[k]))
                *bounds[k] = hoisted_value(scope, "BOUND", *bounds[k]);
    }
    return frame_close(scope, outer).before;
}

void concurrent_close(Scope *scope, const Concurrent *concurrent)
{
    Block body = *set_controls(scope, concurrent);
    Stmt *outermost = concurrent->outermost;

    scope_reveal(scope, concurrent->hidden);
    if (!block_has(body, STMT_IO))
        order_counters(concurrent->header, body);
    Block saving = save_bounds(scope, concurrent, body);

    set_controls(scope, concurrent);
    if (saving.count == 0)
        return;
    /* The statement keeps its place, with any label, so it is made to hold both. */
    Stmt *nest = stmt_do(scope->arena, NULL, outermost->loop);

    nest->span = outermost->span;
    block_add(scope->arena, &saving, nest);
    outermost->kind = STMT_IF;
    outermost->branch.condition = expr_logical(scope->arena, true);
    outermost->branch.then = saving;
    outermost->branch.otherwise = NO_STATEMENTS;
}
