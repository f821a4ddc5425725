/* Sections, whole arrays and constructors as elements; the loops over them; hoisting. */
#include "frontend/semantics/array/sweep.h"

#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

/* ---- Hoisting ---- */

void hoist(Scope *scope, Stmt *stmt, Span span)
{
    if (!scope->may_hoist)
        fail(scope, span,
             "this array operation is not supported here; assign its value to a variable first");
    stmt->span = span;
    block_add(scope->arena, &scope->hoisted, stmt);
}

const Expr *hoisted_value(Scope *scope, const char *stem, const Expr *value)
{
    if (type_size(value->type) < 0)
        refuse(scope, value->span, "array operations on strings of unknown length");
    Stmt *stmt = stmt_set(scope->arena, NULL, scope_temporary(scope, stem, value->type), value);

    hoist(scope, stmt, value->span);
    return stmt->assign.target;
}

bool may_share_storage(const Symbol *a, const Symbol *b)
{
    return a == b || (a->storage && a->storage == b->storage && a->storage->overlaid);
}

bool varies_in_sweep(const Scope *scope, const Expr *expr)
{
    for (int i = 0; i < HIGHEST_RANK && scope->indices[i]; i++)
        if (expr_mentions(expr, scope->indices[i]))
            return true;
    return false;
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
    bool has_effects = expr->kind == EXPR_CALL ||
                       (expr->kind == EXPR_INTRINSIC && !intrinsic_is_pure(expr->intrinsic));

    if ((reads_written || has_effects) && !is_whole_array(expr) &&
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

/* ---- Operands ---- */

const Expr *resolve_swept(Scope *scope, const Syntax *syntax, Sweep *sweep)
{
    Sweep *outer = scope->sweep;

    scope->sweep = sweep;
    const Expr *expr = resolve(scope, syntax);

    scope->sweep = outer;
    return expr;
}

const Expr *sweep_index(Scope *scope, int dimension)
{
    for (int i = 0; i <= dimension; i++)
        if (!scope->indices[i])
            scope->indices[i] =
                scope_temporary(scope, arena_printf(scope->scratch, "I%d", i + 1), scope->index);
    return expr_name(scope->arena, scope->indices[dimension]);
}

void sweep_join(Scope *scope, const Sweep *shape, Span span)
{
    Sweep *sweep = scope->sweep;

    if (!sweep)
        fail(scope, span, "an array is not supported here, only a scalar");
    if (sweep->rank == 0)
        *sweep = *shape;
    if (sweep->rank != shape->rank)
        fail(scope, span, "this array has rank %d, but the one before it has rank %d", shape->rank,
             sweep->rank);
    for (int i = 0; i < shape->rank; i++) {
        int64_t before, here;

        if (expr_integer_value(sweep->extents[i], &before) &&
            expr_integer_value(shape->extents[i], &here) && MAX(before, 0) != MAX(here, 0))
            fail(scope, span,
                 "this array has %" PRId64 " elements in dimension %d, but the one before it has "
                 "%" PRId64,
                 here, i + 1, before);
    }
}

/* Its value is used more than once, and while elements are being stored. */
static const Expr *section_bound(Scope *scope, const Syntax *syntax)
{
    const Expr *bound = converted(scope, resolve_index(scope, syntax, "a bound"), scope->index);

    return expr_has(bound, EXPR_CALL) || (scope->may_hoist && expr_has(bound, EXPR_ELEMENT))
               ? hoisted_value(scope, "BOUND", bound)
               : bound;
}

/* Adds a dimension to `shape`, and returns the subscript that sweeps it. `range` may be NULL. */
static const Expr *sweep_range(Scope *scope, const Expr *array, int dimension, const Syntax *range,
                               Sweep *shape, Span span)
{
    Arena *arena = scope->arena;
    Loop loop = {
        .first = range && range->first ? section_bound(scope, range->first)
                                       : array_lower(scope, array, dimension, span),
        .last = range && range->second ? section_bound(scope, range->second)
                                       : array_upper(scope, array, dimension, span),
        .step = range && range->third ? section_bound(scope, range->third)
                                      : expr_integer(arena, scope->index, 1),
    };
    const Expr *steps = expr_plus(arena, sweep_index(scope, shape->rank), -1);

    if (expr_is_integer(loop.step, 0))
        fail(scope, span, "the stride of a section cannot be zero");
    shape->scattered |= !expr_is_integer(loop.step, 1);
    shape->extents[shape->rank++] = range && (range->first || range->second || range->third)
                                        ? loop_trips(arena, &loop)
                                        : array_extent(scope, array, dimension, span);
    return expr_binary(arena, OP_ADD, expr_binary(arena, OP_MULTIPLY, loop.step, steps),
                       loop.first);
}

const Expr *sweep_array(Scope *scope, const Expr *array, const Syntax *subscripts, Span span)
{
    int rank = array_rank(array);
    Sweep shape = {.extents = NEW_ARRAY(scope->scratch, const Expr *, rank)};
    const Expr *chosen[HIGHEST_RANK];
    const Syntax *next = subscripts;
    bool partial = false; /* an earlier dimension is not taken whole */

    for (int i = 0; i < rank; i++, next = next ? next->next : NULL) {
        bool is_range = !next || next->kind == SYNTAX_RANGE;

        chosen[i] = is_range ? sweep_range(scope, array, i, next, &shape, span)
                             : resolve_index(scope, next, "a subscript");
        shape.scattered |= is_range && (partial || !array_is_contiguous(array));
        partial |= !is_range || (next && (next->first || next->second));
    }
    sweep_join(scope, &shape, span);
    return array_element(scope, array, chosen, span);
}

const Expr *sweep_constructor(Scope *scope, const Syntax *syntax)
{
    Arena *arena = scope->arena;
    const Expr *count = expr_integer(arena, scope->index, syntax_count(syntax->first));
    Symbol *values = NULL;
    int position = 0;

    if (!syntax->first)
        fail(scope, syntax->span, "an array constructor needs a value");
    for (const Syntax *item = syntax->first; item; item = item->next) {
        if (implied_do_of(scope, item).variable)
            refuse(scope, item->span, "implied DOs in array constructors");
        if (item->kind == SYNTAX_RANGE)
            refuse(scope, item->span, "types in array constructors");
        const Expr *value = resolve_swept(scope, item, NULL);
        const Expr *subscript = expr_integer(arena, scope->index, ++position);

        if (!values) {
            values = scope_temporary(scope, "VALUES", value->type);
            values->rank = 1;
            values->dimensions = arena_copy(arena, &(Dimension){.lower = subscript, .upper = count},
                                            sizeof(Dimension));
        }
        if (!type_equal(value->type, values->type) || type_size(value->type) < 0)
            fail(scope, item->span, "the values of a constructor must have one type and length");
        hoist(scope, stmt_assign(arena, NULL, expr_element(arena, values, &subscript), value),
              item->span);
    }
    return sweep_array(scope, expr_name(arena, values), NULL, syntax->span);
}

/* ---- Loops ---- */

Stmt *sweep_loops(Scope *scope, const Sweep *sweep, Block body, Span span)
{
    const Expr *one = expr_integer(scope->arena, scope->index, 1);

    for (int i = 0; i < body.count; i++)
        body.items[i]->span = span;
    for (int i = 0; i < sweep->rank; i++) {
        Loop loop = {sweep_index(scope, i)->symbol, one, sweep->extents[i], one, .body = body};

        body = block_of(scope->arena, stmt_do(scope->arena, NULL, loop));
        body.items[0]->span = span;
    }
    return body.items[0];
}

const Expr *sweep_implied_do(Scope *scope, const Sweep *sweep, const Expr *item)
{
    const Expr *one = expr_integer(scope->arena, scope->index, 1);
    Span span = item->span;

    for (int i = 0; i < sweep->rank; i++) {
        Expr *loop = expr_new(scope->arena, EXPR_IMPLIED_DO, (Type){0}, 4,
                              (const Expr *[]){one, sweep->extents[i], one, item});

        loop->symbol = sweep_index(scope, i)->symbol;
        item = placed(loop, span);
    }
    return item;
}
