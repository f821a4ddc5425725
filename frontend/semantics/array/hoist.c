/* Statements hoisted out of expressions. */
#include "frontend/semantics/array/hoist.h"

#include "frontend/semantics/array/allocate.h"
#include "frontend/semantics/array/block.h"
#include "frontend/semantics/array/length.h"
#include "frontend/semantics/array/overlap.h"
#include "frontend/semantics/array/sweep.h"
#include "frontend/semantics/expression.h"
#include "frontend/walk.h"

void hoist(Scope *scope, Stmt *stmt, Span span)
{
    if (!scope->may_hoist)
        fail(scope, span.file ? span : scope->unit->span,
             "this array operation is not supported here; assign its value to a variable first");
    block_locate((Block){&stmt, 1, 1}, span);
    block_add(scope->arena, &scope->hoisted, stmt);
}

void hoist_all(Scope *scope, Block block, Span span)
{
    for (int i = 0; i < block.count; i++)
        hoist(scope, block.items[i], span);
}

static void release_first(Scope *scope, Block block)
{
    scope->released = frame_around(scope, (Frame){.after = scope->released}, block);
}

void hoist_release(Scope *scope, Stmt *stmt)
{
    release_first(scope, block_of(scope->arena, stmt));
}

const Expr *hoisted_scalar(Scope *scope, const char *stem, Type type)
{
    if (type_size(type) >= 0 || scope->folding)
        return expr_name(scope->arena, scope_temporary(scope, stem, type));
    const Expr *string = allocatable_temporary(scope, stem, type, 0);

    hoist_all(scope, allocation_of(scope, string, NULL, NULL), type.length->span);
    hoist_release(scope, deallocation_of(scope, string));
    return string;
}

const Expr *hoisted_value(Scope *scope, const char *stem, const Expr *value)
{
    const Expr *variable = hoisted_scalar(scope, stem, type_of_value(scope, value));

    hoist_all(scope, block_assigning(scope, variable, value), value->span);
    return placed(expr_name(scope->arena, variable->symbol), value->span);
}

const Expr *settled(Scope *scope, const Expr *value)
{
    if (scope->released.count == 0 || type_size(value->type) < 0)
        return value;
    if (value->kind != EXPR_NAME)
        value = hoisted_value(scope, value->type.base == TYPE_LOGICAL ? "HOLDS" : "VALUE", value);
    hoist_all(scope, scope->released, value->span);
    scope->released = NO_STATEMENTS;
    return value;
}

/* ---- Scalars ---- */

static bool is_call(const Expr *expr)
{
    return expr->kind == EXPR_CALL ||
           (expr->kind == EXPR_INTRINSIC && !intrinsic_is_pure(expr->intrinsic));
}

bool has_effects(const Expr *expr)
{
    for (int i = 0; i < expr->count; i++)
        if (expr->operands[i] && has_effects(expr->operands[i]))
            return true;
    return is_call(expr);
}

const Expr *evaluated_once(Scope *scope, const Expr *value)
{
    return has_effects(value) ? hoisted_value(scope, "SCALAR", value) : value;
}

typedef struct {
    Scope *scope;
    const Symbol *written;
} Hoisting;

static const Expr *hoist_scalar(const Expr *expr, void *data)
{
    const Hoisting *hoisting = data;
    bool reads_written = (expr->kind == EXPR_NAME || expr->kind == EXPR_ELEMENT) &&
                         hoisting->written && may_share_storage(expr->symbol, hoisting->written);

    if ((reads_written || is_call(expr)) && !is_whole_array(expr) &&
        !varies_in_sweep(hoisting->scope, expr))
        return hoisted_value(hoisting->scope, "SCALAR", expr);
    return NULL;
}

const Expr *hoist_scalars(Scope *scope, const Expr *expr, const Symbol *written)
{
    return expr_rewrite(scope->arena, expr, hoist_scalar, &(Hoisting){scope, written});
}

static const Expr *hoist_variable(const Expr *expr, void *scope)
{
    return (variable_of(expr) || expr->kind == EXPR_CALL) && !varies_in_sweep(scope, expr)
               ? hoisted_value(scope, "SCALAR", expr)
               : NULL;
}

const Expr *hoist_variables(Scope *scope, const Expr *section)
{
    return expr_rewrite(scope->arena, section, hoist_variable, scope);
}

/* ---- Frames ---- */

static Frame exchange(Scope *scope, Frame next)
{
    Frame previous = {scope->hoisted, scope->released, scope->may_hoist};

    scope->hoisted = next.before;
    scope->released = next.after;
    scope->may_hoist = next.may_hoist;
    return previous;
}

Frame frame_open(Scope *scope)
{
    return exchange(scope, (Frame){.may_hoist = true});
}

Frame frame_close(Scope *scope, Frame outer)
{
    return exchange(scope, outer);
}

Block frame_around(Scope *scope, Frame frame, Block own)
{
    Block all = NO_STATEMENTS;

    block_append(scope->arena, &all, frame.before);
    block_append(scope->arena, &all, own);
    block_append(scope->arena, &all, frame.after);
    return all;
}

Block frame_statements(Scope *scope, Frame frame)
{
    Block all = frame_around(scope, frame, NO_STATEMENTS);

    return all.count > 0 ? all
                         : block_of(scope->arena, stmt_new(scope->arena, STMT_CONTINUE, NULL));
}

bool frame_is_empty(Frame frame)
{
    return frame.before.count == 0 && frame.after.count == 0;
}

void frame_spill(Scope *scope, Frame frame, Span span)
{
    hoist_all(scope, frame.before, span);
    release_first(scope, frame.after);
}
