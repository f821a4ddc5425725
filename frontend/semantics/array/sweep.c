/* Sections, whole arrays and constructors as elements; the loops over them; hoisting. */
#include "frontend/semantics/array/sweep.h"

#include "frontend/part.h"
#include "frontend/semantics/array/linear.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

/* ---- Indices and shapes ---- */

const Expr *index_literal(Scope *scope, int64_t value)
{
    return expr_integer(scope->arena, scope->index, value);
}

const Expr *sweep_index(Scope *scope, int dimension)
{
    for (int i = 0; i <= dimension; i++)
        if (!scope->indices[i])
            scope->indices[i] =
                scope_temporary(scope, arena_printf(scope->scratch, "I%d", i + 1), scope->index);
    return expr_name(scope->arena, scope->indices[dimension]);
}

bool varies_in_sweep(const Scope *scope, const Expr *expr)
{
    for (int i = 0; i < HIGHEST_RANK && scope->indices[i]; i++)
        if (expr_mentions(expr, scope->indices[i]))
            return true;
    return false;
}

Sweep sweep_of(Scope *scope, int rank, const Expr *const *extents)
{
    Sweep shape = {.rank = rank, .extents = NEW_ARRAY(scope->scratch, const Expr *, HIGHEST_RANK)};

    for (int i = 0; i < rank; i++)
        shape.extents[i] = expr_convert(scope->arena, scope->index, extents[i]);
    return shape;
}

int64_t sweep_constant_size(const Sweep *shape)
{
    int64_t size = 1, extent;

    for (int i = 0; i < shape->rank; i++)
        if (!expr_integer_value(shape->extents[i], &extent) ||
            __builtin_mul_overflow(size, MAX(extent, 0), &size))
            return -1;
    return size;
}

const Expr *sweep_size(Scope *scope, const Sweep *shape, Type type)
{
    const Expr *size = expr_integer(scope->arena, type, 1);

    for (int i = 0; i < shape->rank; i++)
        size = expr_binary(scope->arena, OP_MULTIPLY, size, not_negative(scope, shape->extents[i]));
    return size;
}

const Expr *sweep_position(Scope *scope, const Sweep *shape)
{
    const Expr *position = sweep_index(scope, 0), *stride = index_literal(scope, 1);

    for (int i = 1; i < shape->rank; i++) {
        stride = expr_binary(scope->arena, OP_MULTIPLY, stride, shape->extents[i - 1]);
        position = expr_binary(scope->arena, OP_ADD, position,
                               expr_binary(scope->arena, OP_MULTIPLY, stride,
                                           expr_plus(scope->arena, sweep_index(scope, i), -1)));
    }
    return position;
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

Array resolve_array(Scope *scope, const Syntax *syntax)
{
    Array array = {0};

    array.element = resolve_swept(scope, syntax, &array.shape);
    return array;
}

const Expr *array_at(Scope *scope, Array array, const Expr *const *positions)
{
    return substituted(scope, array.element, array.shape.rank, scope->indices, positions);
}

const Expr *array_joined(Scope *scope, Array array, Span span)
{
    Expr *element = arena_copy(scope->arena, array.element, sizeof(Expr));

    if (array.shape.rank > 0)
        sweep_join(scope, &array.shape, span);
    return placed(element, span);
}

void require_same_shape(Scope *scope, const Sweep *first, const Sweep *second, Span span)
{
    if (first->rank != second->rank)
        fail(scope, span, "this array has rank %d, but the one before it has rank %d", second->rank,
             first->rank);
    for (int i = 0; i < first->rank; i++) {
        int64_t before, here;

        if (expr_integer_value(first->extents[i], &before) &&
            expr_integer_value(second->extents[i], &here) && MAX(before, 0) != MAX(here, 0))
            fail(scope, span,
                 "this array has %" PRId64 " elements in dimension %d, but the one before it has "
                 "%" PRId64,
                 here, i + 1, before);
    }
}

/* A value with the very extents of its ALLOCATABLE target spares a test for reallocating. */
static bool is_shape_of_target(const Scope *scope, const Sweep *shape)
{
    const Destination *destination = scope->destination;
    bool same = destination && destination->target.whole && destination->sweep == scope->sweep &&
                destination->target.shape.rank == shape->rank;

    for (int i = 0; same && i < shape->rank; i++)
        same = expr_equal(shape->extents[i], destination->target.shape.extents[i]);
    return same;
}

/* In `A(:) = A(:) + D`, a D of 3 elements tells that the loop is one to unroll. A long constant
 * would gain nothing, and would keep the loop from fusing with its neighbours over A. */
static void take_short_extents(Scope *scope, Sweep *sweep, const Sweep *shape)
{
    enum { LONGEST_SHORT = 8 };
    int64_t extent;

    for (int i = 0; i < shape->rank; i++) {
        if (!expr_integer_value(shape->extents[i], &extent) || extent > LONGEST_SHORT)
            continue;
        sweep->extents = sweep_of(scope, sweep->rank, sweep->extents).extents;
        sweep->extents[i] = shape->extents[i];
    }
}

void sweep_join(Scope *scope, const Sweep *shape, Span span)
{
    Sweep *sweep = scope->sweep;

    if (!sweep)
        fail(scope, span, "expected a scalar here, not an array");
    if (sweep->rank == 0) {
        *sweep = *shape;
        return;
    }
    require_same_shape(scope, sweep, shape, span);
    if (shape->optional)
        return;
    if (is_shape_of_target(scope, shape))
        sweep->extents = shape->extents;
    else if (!is_shape_of_target(scope, sweep))
        take_short_extents(scope, sweep, shape);
}

/* In an I/O list, an earlier item may have just been read into it. */
static const Expr *steady(Scope *scope, const Expr *value)
{
    const Expr *constant = expr_is_integer_constant(value) ? value : fold(scope, value);

    if (constant)
        return constant;
    return has_effects(value) ||
                   (scope->may_hoist && !scope->in_list && expr_has(value, EXPR_ELEMENT))
               ? hoisted_value(scope, "BOUND", value)
               : value;
}

const Expr *as_extent(Scope *scope, const Expr *value)
{
    return converted(scope, steady(scope, value), scope->index);
}

const Expr *resolve_bound(Scope *scope, const Syntax *syntax)
{
    return steady(scope, resolve_index(scope, syntax, "a bound"));
}

static const Expr *section_bound(Scope *scope, const Syntax *syntax, const Expr *otherwise)
{
    return syntax ? converted(scope, resolve_bound(scope, syntax), scope->index) : otherwise;
}

const Expr *sweep_trips(Scope *scope, const Loop *loop)
{
    return simplified(scope, loop_trips(scope->arena, loop));
}

const Expr *sweep_along(Scope *scope, const Loop *loop, int dimension)
{
    const Expr *steps = expr_plus(scope->arena, sweep_index(scope, dimension), -1);

    return sum_of(scope, expr_binary(scope->arena, OP_MULTIPLY, loop->step, steps), loop->first);
}

const Expr *trip_number(Scope *scope, const Loop *loop)
{
    Arena *arena = scope->arena;
    const Expr *advance = difference_of(scope, expr_name(arena, loop->variable), loop->first);

    return simplified(scope,
                      expr_plus(arena, expr_binary(arena, OP_DIVIDE, advance, loop->step), 1));
}

static void add_dimension(Scope *scope, Sweep *shape, const Expr *extent, bool scattered)
{
    if (shape->rank == 0)
        shape->extents = NEW_ARRAY(scope->scratch, const Expr *, HIGHEST_RANK);
    shape->extents[shape->rank++] = extent;
    shape->scattered |= scattered || shape->partial;
}

/* Of one dimension. Only what a range leaves out is needed, and `extent` only for a whole one. */
typedef struct {
    const Expr *lower, *upper, *extent;
} Bounds;

static const Expr *sweep_range(Scope *scope, Sweep *shape, Bounds bounds, const Syntax *range)
{
    static const Syntax whole = {.kind = SYNTAX_RANGE};

    range = range ? range : &whole;
    Loop loop = {.first = section_bound(scope, range->first, bounds.lower)};

    loop.last = section_bound(scope, range->second, bounds.upper);
    loop.step = section_bound(scope, range->third, index_literal(scope, 1));
    if (expr_is_integer(loop.step, 0))
        fail(scope, range->span, "the stride of a section cannot be zero");
    add_dimension(scope, shape,
                  range->first || range->second || range->third ? sweep_trips(scope, &loop)
                                                                : simplified(scope, bounds.extent),
                  !expr_is_integer(loop.step, 1));
    shape->partial |= range->first || range->second;
    return sweep_along(scope, &loop, shape->rank - 1);
}

/* The next subscript of a reference. A range, a vector or NULL, which is the whole dimension, adds
 * a dimension to `shape`. That starts as {0}, and in the end joins the open sweep. */
static const Expr *sweep_subscript(Scope *scope, Sweep *shape, Bounds bounds, const Syntax *syntax)
{
    if (!syntax || syntax->kind == SYNTAX_RANGE)
        return sweep_range(scope, shape, bounds, syntax);
    Array subscript = resolve_array(scope, syntax);

    subscript.element = as_index(scope, subscript.element, syntax->span, "a subscript");
    if (subscript.shape.rank > 1)
        fail(scope, syntax->span, "a vector subscript must have rank 1, not %d",
             subscript.shape.rank);
    if (subscript.shape.rank == 1) {
        add_dimension(scope, shape, subscript.shape.extents[0], true);
        shape->indexed = true;
        return array_at(scope, subscript, (const Expr *[]){sweep_index(scope, shape->rank - 1)});
    }
    shape->partial = true;
    return subscript.element;
}

const Expr *sweep_array(Scope *scope, const Expr *array, const Syntax *subscripts, Span span)
{
    Sweep shape = {0};
    const Expr *chosen[HIGHEST_RANK];
    const Syntax *next = subscripts;

    for (int i = 0; i < array_rank(array); i++, next = next ? next->next : NULL) {
        bool is_range = !next || next->kind == SYNTAX_RANGE;
        Bounds bounds = {0};

        if (is_range && !(next && next->first))
            bounds.lower = array_lower(scope, array, i, span);
        if (is_range && !(next && next->second))
            bounds.upper = array_upper(scope, array, i, span);
        if (bounds.lower && bounds.upper)
            bounds.extent = array_extent(scope, array, i, span);
        chosen[i] = sweep_subscript(scope, &shape, bounds, next);
    }
    shape.scattered |= !array_is_contiguous(array);
    shape.optional = symbol_root(array->symbol)->optional;
    if (shape.rank > 0)
        sweep_join(scope, &shape, span);
    return array_element(scope, array, chosen, span);
}
