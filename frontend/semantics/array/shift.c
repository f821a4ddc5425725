/* A shifted array is its operand with another subscript, which `chosen` picks by the index. The
 * loops are then cut where the choice changes, so that none is left to make for each element. */
#include "frontend/semantics/array/function.h"

#include "frontend/semantics/array/linear.h"
#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"

typedef struct {
    Scope *scope;
    Array array;
    int dimension;
    const Expr *index, *extent;
} Shift;

/* A test that no source has, which is how the loops know to cut at it. */
static const Expr *test(const Shift *shift, Operator op, const Expr *bound)
{
    return placed(expr_binary(shift->scope->arena, op, shift->index, bound), (Span){0});
}

static const Expr *stays_below_end(const Shift *shift, const Expr *places)
{
    return test(shift, OP_LE, difference_of(shift->scope, shift->extent, places));
}

static const Expr *stays_above_start(const Shift *shift, const Expr *places)
{
    return test(shift, OP_GT, difference_of(shift->scope, index_literal(shift->scope, 0), places));
}

static const Expr *element_from(const Shift *shift, const Expr *position)
{
    return substituted(shift->scope, shift->array.element, 1, &shift->index->symbol, &position);
}

/* The same circular shift by less than one turn, and not negative. */
static const Expr *within_turn(const Shift *shift, Array places)
{
    Scope *scope = shift->scope;
    const Expr *turn = expr_max(scope->arena, shift->extent, index_literal(scope, 1));
    const Expr *rest = expr_intrinsic(scope->arena, INTRINSIC_MODULO, scope->index, 2,
                                      (const Expr *[]){places.element, turn});
    const Expr *constant = fold(scope, rest);

    if (constant)
        return constant;
    places.element = rest;
    if (places.shape.rank == 0)
        return hoisted_value(scope, "SHIFT", rest);
    return element_across(scope, hoisted_duplicate(scope, places), shift->dimension);
}

static const Expr *circular(const Shift *shift, Array places)
{
    Scope *scope = shift->scope;
    Constant given = {.integer = 0};
    bool known = evaluate_constant(scope, places.element, &given), down = given.integer < 0;
    const Expr *step = places.element;

    /* There is an element to shift only if the extent is at least 1. */
    if (!known || given.integer < -1 || given.integer > 1) {
        places.element = down ? expr_unary(scope->arena, OP_NEGATE, step) : step;
        step = within_turn(shift, places);
        step = down ? expr_unary(scope->arena, OP_NEGATE, step) : step;
    }
    if (expr_is_integer(step, 0))
        return shift->array.element;
    const Expr *from = sum_of(scope, shift->index, step);
    const Expr *around = (down ? sum_of : difference_of)(scope, from, shift->extent);

    return element_from(
        shift,
        chosen(scope, (down ? stays_above_start : stays_below_end)(shift, step), from, around));
}

/* MERGE may read both of its values, so the subscript too is kept within the array. */
static const Expr *end_off(const Shift *shift, const Expr *places, const Expr *boundary)
{
    Scope *scope = shift->scope;
    const Expr *tests[2], *from = sum_of(scope, shift->index, places);
    Constant given;
    bool known = evaluate_constant(scope, places, &given);
    int count = 0;

    if (!known || given.integer < 0)
        tests[count++] = stays_above_start(shift, places);
    if (!known || given.integer > 0)
        tests[count++] = stays_below_end(shift, places);
    for (int i = 0; i < count; i++)
        from = chosen(scope, tests[i], from, shift->index);
    const Expr *element = element_from(shift, from);

    for (int i = 0; i < count; i++)
        element = chosen(scope, tests[i], element, boundary);
    return element;
}

static const Expr *boundary_of(const Shift *shift, const IntrinsicCall *call)
{
    Scope *scope = shift->scope;
    Array boundary = array_argument(call, "BOUNDARY");
    Type type = type_of_value(scope, shift->array.element);

    require_type(scope, call, "BOUNDARY", type);
    if (!boundary.element && type.base == TYPE_DERIVED)
        fail(scope, call->span, "EOSHIFT needs a BOUNDARY for an array of derived type");
    if (!boundary.element && type.base == TYPE_CHARACTER) {
        const Expr *blanks = hoisted_scalar(scope, "BLANKS", type);

        hoist_all(scope, block_assigning(scope, blanks, small_constant(scope, type, 0)),
                  call->span);
        return blanks;
    }
    return boundary.element ? element_across(scope, boundary, shift->dimension)
                            : small_constant(scope, type, 0);
}

Array shift_of(Scope *scope, const IntrinsicCall *call, int dimension)
{
    Array array = array_argument(call, "ARRAY"), places = array_argument(call, "SHIFT");
    Sweep across = shape_without(scope, &array.shape, dimension);

    require_conforming(scope, call, "SHIFT", &across);
    require_conforming(scope, call, "BOUNDARY", &across);
    if (has_effects(array.element))
        array = hoisted_duplicate(scope, array);
    Shift shift = {scope, array, dimension, sweep_index(scope, dimension),
                   array.shape.extents[dimension]};

    places.element = converted(scope, places.element, scope->index);
    if (call->form->code == ARRAY_SHIFT_UP)
        places.element = expr_unary(scope->arena, OP_NEGATE, places.element);
    const Expr *element =
        call->form->code == ARRAY_CSHIFT
            ? circular(&shift, places)
            : end_off(&shift, element_across(scope, places, dimension), boundary_of(&shift, call));

    if (scope->dialect->whole_shifts)
        element =
            placed(expr_new(scope->arena, EXPR_PARENS, element->type, 1, &element), call->span);
    return (Array){.shape = array.shape, .element = element};
}
