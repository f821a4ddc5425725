/* A PRIVATE variable keeps its symbol, and is declared anew in its construct. One whose original
 * is needed too gets a second symbol:
 *
 *     !$OMP DO REDUCTION(+:S)             S_OWN = 0
 *         ... S ...              ==>          ... S_OWN ...
 *     !$OMP END DO                        CRITICAL: S = S + S_OWN */
#include "frontend/semantics/openmp/data.h"

#include "frontend/part.h"
#include "frontend/semantics/array/allocate.h"
#include "frontend/semantics/array/block.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/array/sweep.h"
#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/object/pointer.h"
#include "frontend/walk.h"

#include <float.h>

void mark_threadprivate(Scope *scope, const Clauses *clauses)
{
    for (guint i = 0; i < clauses->variables->len; i++) {
        const Listed *listed = clauses->variables->pdata[i];
        Symbol *symbol = &listed->name->symbol;

        if (symbol->dummy || symbol->result || (symbol->storage && !symbol_in_common(symbol)))
            fail(scope, listed->span,
                 "%s cannot be THREADPRIVATE: it is an argument, a result or in an EQUIVALENCE",
                 symbol->name);
        for (guint k = 0; symbol->storage && k < symbol->storage->members->len; k++)
            if (!clauses_find(clauses, symbol->storage->members->pdata[k]))
                fail(scope, listed->span, "%s is in COMMON, so THREADPRIVATE must name its block",
                     symbol->name);
        symbol->threadprivate = true;
        symbol->saved |= !symbol->storage;
    }
}

/* ---- Copies ---- */

static bool has_assumed_size(const Symbol *symbol)
{
    return symbol->rank > 0 && !symbol->dimensions[symbol->rank - 1].upper;
}

static void check_can_copy(Scope *scope, const Listed *listed)
{
    const Symbol *symbol = &listed->name->symbol;

    if (symbol_is_dynamic(symbol) && (listed->role == ROLE_COPYIN || symbol->deferred_length))
        refuse(scope, listed->span,
               "COPYIN of POINTERs and ALLOCATABLEs, and private strings of deferred length,");
    if (symbol->pointer && listed->reducer)
        refuse(scope, listed->span, "reductions into POINTERs");
    if (has_assumed_size(symbol))
        fail(scope, listed->span, "a thread cannot have its own %s, whose size is not known",
             symbol->name);
    if (symbol->threadprivate != (listed->role == ROLE_COPYIN))
        fail(scope, listed->span, "%s is%s THREADPRIVATE, so it cannot be in this clause",
             symbol->name, symbol->threadprivate ? "" : " not");
}

/* Whether a declaration alone cannot make its like. */
static bool is_described(const Symbol *symbol)
{
    return symbol_is_dynamic(symbol) || symbol->assumed_shape;
}

static Name *copy_of(Scope *scope, const Listed *listed, const char *role)
{
    const Symbol *original = &listed->name->symbol;
    const char *stem = arena_printf(scope->scratch, "%s_%s", original->name, role);
    Symbol model = *original;

    if (original->type.base == TYPE_CHARACTER && !original->type.length)
        refuse(scope, listed->span, "copies for threads of strings with an assumed length");
    model.allocatable |= original->assumed_shape;

    Symbol *copy = is_described(original) ? (Symbol *)temporary_like(scope, stem, &model)->symbol
                                          : scope_temporary(scope, stem, original->type);

    copy->target = original->target;
    if (is_described(original))
        return name_of(copy);
    copy->rank = original->rank;
    copy->dimensions = original->dimensions;
    return name_of(copy);
}

/* The variable, or the element that a sweep over it has reached. */
static Array whole(Scope *scope, Name *name, Span span)
{
    return resolve_array(scope, syntax_of_name(scope, name, span));
}

static void add_assignment(Scope *scope, Block *block, Array target, const Expr *value, Span span)
{
    block_append(scope->arena, block, array_filling(scope, target, value, span));
}

static const Expr *named(Scope *scope, const Name *name, Span span)
{
    return placed(expr_name(scope->arena, &name->symbol), span);
}

static void add_copying(Scope *scope, Block *block, Name *to, Name *from, Span span)
{
    Actual target = {
        .value = named(scope, from, span), .rank = from->symbol.rank, .variable = true};

    if (to->symbol.pointer)
        block_add(scope->arena, block,
                  pointing(scope, expr_whole(scope->arena, named(scope, to, span)), &target));
    else
        add_assignment(scope, block, whole(scope, to, span), whole(scope, from, span).element,
                       span);
}

static Block allocation_like(Scope *scope, const Name *copy, const Name *original, Span span)
{
    const Expr *model = named(scope, original, span), *lower[HIGHEST_RANK];

    for (int d = 0; d < original->symbol.rank; d++)
        lower[d] = array_lower(scope, model, d, span);
    return allocation_of(scope, named(scope, copy, span), lower, array_shape(scope, model).extents);
}

/* Appends `more`, to run only if the variable is there. */
static void add_if_allocated(Scope *scope, Block *block, const Name *variable, Block more,
                             Span span)
{
    Arena *arena = scope->arena;

    if (variable->symbol.allocatable && more.count > 0)
        more = block_under(scope, is_allocated(scope, named(scope, variable, span)), more);
    block_append(arena, block, more);
}

/* ---- Reductions ---- */

static const Expr *extreme_value(Arena *arena, Type type, int sign)
{
    if (type.base == TYPE_REAL)
        return expr_real(arena, type, sign * (type.kind == 4 ? FLT_MAX : DBL_MAX));
    if (sign > 0)
        return expr_integer(arena, type, type_largest(type));
    return expr_integer(arena, type, -type_largest(type) - 1);
}

static const Expr *identity_of(Scope *scope, Identity identity, Type type)
{
    Arena *arena = scope->arena;

    if (identity == IDENTITY_LEAST || identity == IDENTITY_MOST)
        return extreme_value(arena, type, identity == IDENTITY_LEAST ? -1 : 1);
    if (type.base == TYPE_LOGICAL)
        return converted(scope, expr_logical(arena, identity == IDENTITY_ONE), type);
    return converted(
        scope,
        expr_integer(arena, INTEGER_TYPE, identity == IDENTITY_ALL_BITS ? -1 : (int)identity),
        type);
}

static void add_reduction(Scope *scope, DataCode *code, const Listed *listed)
{
    const Reducer *reducer = listed->reducer;
    Array total = whole(scope, listed->name, listed->span);
    Array own = whole(scope, listed->own, listed->span);
    const Expr *operands[] = {total.element, own.element};
    Type type = own.element->type;

    add_assignment(scope, &code->start, own, identity_of(scope, reducer->identity, type),
                   listed->span);
    add_assignment(scope, &code->combine, total,
                   reducer->is_intrinsic
                       ? expr_intrinsic(scope->arena, reducer->intrinsic, type, 2, operands)
                       : expr_binary(scope->arena, reducer->op, operands[0], operands[1]),
                   listed->span);
}

/* ---- Constructs ---- */

Block data_stage(Scope *scope, const Clauses *clauses)
{
    Block staging = NO_STATEMENTS;

    for (guint i = 0; i < clauses->variables->len; i++) {
        Listed *listed = clauses->variables->pdata[i];

        if (listed->role != ROLE_COPYIN)
            continue;
        check_can_copy(scope, listed);
        listed->own = copy_of(scope, listed, "MASTER");
        add_copying(scope, &staging, listed->own, listed->name, listed->span);
    }
    return staging;
}

static void add_own_copy(Scope *scope, DataCode *code, Listed *listed)
{
    Name *original = listed->name, *own = listed->own = copy_of(scope, listed, "OWN");
    Span span = listed->span;
    DataCode more = {0};

    if (own->symbol.allocatable) {
        more.start = allocation_like(scope, own, original, span);
        more.finish = block_of(scope->arena, deallocation_of(scope, named(scope, own, span)));
    }
    if (listed->role & ROLE_FIRST)
        add_copying(scope, &more.start, own, original, span);
    if (listed->role & ROLE_LAST)
        add_copying(scope, &more.last, original, own, span);
    if (listed->reducer)
        add_reduction(scope, &more, listed);
    add_if_allocated(scope, &code->start, original, more.start, span);
    add_if_allocated(scope, &code->last, original, more.last, span);
    add_if_allocated(scope, &code->combine, original, more.combine, span);
    add_if_allocated(scope, &code->finish, own, more.finish, span);
    scope_shadow(scope, listed->spelling, own);
}

DataCode data_open(Scope *scope, const Clauses *clauses)
{
    DataCode code = {0};

    for (guint i = 0; i < clauses->variables->len; i++) {
        Listed *listed = clauses->variables->pdata[i];

        if (listed->role == ROLE_SHARED)
            continue;
        check_can_copy(scope, listed);
        if (listed->role == ROLE_COPYIN)
            add_copying(scope, &code.start, listed->name, listed->own, listed->span);
        else if (listed->role != ROLE_PRIVATE || is_described(&listed->name->symbol))
            add_own_copy(scope, &code, listed);
    }
    return code;
}

void data_close(Scope *scope, const Clauses *clauses)
{
    for (guint i = 0; i < clauses->variables->len; i++) {
        const Listed *listed = clauses->variables->pdata[i];

        if (listed->own)
            scope_shadow(scope, listed->spelling, listed->name);
    }
}

GPtrArray *data_privates(Scope *scope, const Clauses *clauses)
{
    GPtrArray *privates = arena_list(scope->arena);

    for (guint i = 0; i < clauses->variables->len; i++) {
        const Listed *listed = clauses->variables->pdata[i];

        if (listed->role == ROLE_PRIVATE && !listed->own)
            g_ptr_array_add(privates, &listed->name->symbol);
    }
    return privates;
}

/* ---- What no clause lists ---- */

typedef struct {
    Scope *scope;
    const Clauses *clauses;
    GPtrArray *privates;
} Implied;

static void imply_private(const Implied *implied, const Symbol *symbol)
{
    if (symbol->kind != SYMBOL_VARIABLE || symbol->threadprivate || has_assumed_size(symbol) ||
        clauses_find(implied->clauses, symbol))
        return;
    if (is_described(symbol))
        fail(implied->scope, implied->clauses->span,
             "DEFAULT (PRIVATE) cannot take in %s; name it in a clause", symbol->name);
    list_include(implied->privates, symbol);
}

static bool imply_in_expr(const Expr *expr, void *data)
{
    const Implied *implied = data;

    if (expr->kind == EXPR_IMPLIED_DO)
        imply_private(implied, expr->symbol);
    if (implied->clauses->default_private && expr_is_reference(expr) &&
        !symbol_root(expr->symbol)->made)
        imply_private(implied, symbol_root(expr->symbol));
    return true;
}

static bool imply_in_statement(Stmt *stmt, void *implied)
{
    if (stmt->kind == STMT_DO && stmt->loop.variable)
        imply_private(implied, stmt->loop.variable);
    stmt_walk_exprs(stmt, imply_in_expr, implied);
    return true;
}

static bool unlist_in_expr(const Expr *expr, void *privates)
{
    if (expr_is_reference(expr))
        g_ptr_array_remove(privates, (void *)expr->symbol);
    return true;
}

static bool unlist_in_statement(Stmt *stmt, void *privates)
{
    stmt_walk_exprs(stmt, unlist_in_expr, privates);
    return true;
}

/* What a statement has had worked out on entry to the unit stays shared. */
void data_add_implied(Scope *scope, const Clauses *clauses, guint first_name, OpenMp *region)
{
    GPtrArray *made = arena_list(scope->scratch);

    for (guint i = first_name; i < scope->names->len; i++) {
        Symbol *symbol = &((Name *)scope->names->pdata[i])->symbol;

        if ((symbol->made ||
             (name_of(symbol)->layered && !symbol->saved && symbol->kind == SYMBOL_VARIABLE)) &&
            !symbol->initial)
            g_ptr_array_add(made, symbol);
    }
    block_walk(scope->prologue, unlist_in_statement, made);
    list_include_all(region->privates, made);
    block_walk(region->body, imply_in_statement, &(Implied){scope, clauses, region->privates});
}
