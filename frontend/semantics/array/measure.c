/* The argument of an inquiry is not evaluated, unless only that can tell its size, as with PACK. */
#include "frontend/semantics/array/measure.h"

#include "frontend/part.h"
#include "frontend/semantics/array/allocate.h"
#include "frontend/semantics/array/constructor.h"
#include "frontend/semantics/array/execute.h"
#include "frontend/semantics/array/linear.h"
#include "frontend/semantics/array/loops.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"

int argument_rank(const Argument *argument)
{
    return is_whole_array(argument->value) ? array_rank(argument->value) : argument->shape.rank;
}

/* `value`, once what it needs of the argument's hoisted statements has been seen to. */
static const Expr *available(Scope *scope, Argument *argument, const Expr *value)
{
    if (!block_defines(argument->frame.before, value))
        return value;
    const Expr *worked_out = executed_value(execute(scope, argument->frame.before), value);

    if (worked_out)
        return worked_out;
    frame_spill(scope, argument->frame, argument->syntax->span);
    argument->frame = (Frame){0};
    return value;
}

static bool is_assumed_size(const Expr *array, int dimension)
{
    return is_whole_array(array) && array->symbol->dummy && !symbol_has_descriptor(array->symbol) &&
           !array->symbol->dimensions[dimension].upper;
}

static const Expr *extent_of(Scope *scope, const IntrinsicCall *call, int dimension)
{
    const Argument *argument = &call->arguments[0];
    const Expr *array = argument->value;

    if (!is_whole_array(array))
        return not_negative(scope, argument->shape.extents[dimension]);
    const Expr *extent = simplified(scope, array_extent(scope, array, dimension, call->span));

    return symbol_has_descriptor(array->symbol) ? extent : not_negative(scope, extent);
}

/* An empty dimension is 1:0, whatever was declared. Any array but a whole one starts at 1. */
static const Expr *along(Scope *scope, const IntrinsicCall *call, int dimension)
{
    const Expr *array = call->arguments[0].value, *one = index_literal(scope, 1);
    Inquiry inquiry = call->form->code;
    bool is_bound = inquiry == INQUIRY_LBOUND || inquiry == INQUIRY_UBOUND;
    const Expr *lower =
        is_bound && is_whole_array(array) ? array_lower(scope, array, dimension, call->span) : one;

    if (inquiry == INQUIRY_LBOUND &&
        (expr_is_integer(lower, 1) || is_assumed_size(array, dimension)))
        return lower;
    const Expr *extent = extent_of(scope, call, dimension), *none = index_literal(scope, 0);

    if (expr_is_integer(lower, 1))
        return extent;
    return chosen(scope, expr_binary(scope->arena, OP_GT, extent, none),
                  inquiry == INQUIRY_LBOUND ? lower
                                            : array_upper(scope, array, dimension, call->span),
                  inquiry == INQUIRY_LBOUND ? one : none);
}

static const Expr *along_given(Scope *scope, const IntrinsicCall *call, const Expr *given)
{
    int rank = argument_rank(&call->arguments[0]);
    Constant dimension;

    if (evaluate_constant(scope, given, &dimension)) {
        if (dimension.integer < 1 || dimension.integer > rank)
            fail(scope, given->span, "this array has no dimension %" PRId64, dimension.integer);
        return along(scope, call, (int)dimension.integer - 1);
    }
    const Expr *value = along(scope, call, 0);

    given = evaluated_once(scope, given);
    for (int i = 1; i < rank; i++)
        if (call->form->code == INQUIRY_LBOUND || !is_assumed_size(call->arguments[0].value, i))
            value =
                chosen(scope, expr_binary(scope->arena, OP_EQ, given, index_literal(scope, i + 1)),
                       along(scope, call, i), value);
    return value;
}

static const Expr *total_size(Scope *scope, const IntrinsicCall *call, const Expr *each)
{
    for (int i = 0; i < argument_rank(&call->arguments[0]); i++)
        each = expr_binary(scope->arena, OP_MULTIPLY, each, extent_of(scope, call, i));
    return each;
}

/* Only SIZE keeps its rank without DIM, so only its DIM can be an absent dummy. */
static const Expr *along_if_present(Scope *scope, const IntrinsicCall *call, const Expr *given,
                                    Type type)
{
    const Expr *present = presence_of(scope, given), *array = call->arguments[0].value;
    const Expr *value = along_given(scope, call, given);

    if (!present || call->form->code != INQUIRY_SIZE ||
        is_assumed_size(array, argument_rank(&call->arguments[0]) - 1))
        return value;
    return chosen(
        scope, present, converted(scope, value, type),
        converted(scope, total_size(scope, call, expr_integer(scope->arena, type, 1)), type));
}

static const Expr *scalar_answer(Scope *scope, const IntrinsicCall *call, Type type)
{
    const Expr *operand = call->arguments[0].value;

    switch (call->form->code) {
    case INQUIRY_LEN:
        return string_length(scope, operand);
    case INQUIRY_STORAGE_SIZE:
        return expr_binary(scope->arena, OP_MULTIPLY, index_literal(scope, CHAR_BIT),
                           bytes_of(scope, type_of_value(scope, operand)));
    case INQUIRY_SIZEOF:
        return total_size(scope, call, bytes_of(scope, type_of_value(scope, operand)));
    default:
        return call->arguments[1].value
                   ? along_if_present(scope, call, call->arguments[1].value, type)
                   : total_size(scope, call, expr_integer(scope->arena, type, 1));
    }
}

/* It may be a variable, which a procedure must not be able to change. */
static const Expr *finished(Scope *scope, const IntrinsicCall *call, const Expr *value, Type type)
{
    value = converted(scope, available(scope, &call->arguments[0], value), type);
    const Expr *constant = fold(scope, value);

    return placed(constant ? constant : expr_parens(scope->arena, value), call->span);
}

const Expr *measure(Scope *scope, const IntrinsicCall *call, Type result)
{
    const Expr *operand = call->arguments[0].value, *values[HIGHEST_RANK];
    Inquiry inquiry = call->form->code;
    int rank = argument_rank(&call->arguments[0]);

    if (inquiry == INQUIRY_ALLOCATED &&
        !(expr_is_reference(operand) && operand->symbol->allocatable))
        fail(scope, operand->span, "ALLOCATED needs an ALLOCATABLE variable");
    if (inquiry == INQUIRY_ALLOCATED)
        return available(scope, &call->arguments[0], is_allocated(scope, operand));
    if (inquiry == INQUIRY_LEN && call->arguments[0].shape.rank == 0 && !scope->folding &&
        frame_is_empty(call->arguments[0].frame))
        return placed(expr_intrinsic(scope->arena, INTRINSIC_LEN, result, 1, &operand), call->span);
    if (rank == 0 && argument_named(call, "ARRAY"))
        fail(scope, call->arguments[0].syntax->span,
             "the intrinsic %s needs an array; if it is your own procedure, declare it EXTERNAL",
             call->form->name);
    if (inquiry != INQUIRY_SHAPE &&
        ((inquiry != INQUIRY_LBOUND && inquiry != INQUIRY_UBOUND) || call->arguments[1].value))
        return finished(scope, call, scalar_answer(scope, call, result), result);
    for (int i = 0; i < rank; i++)
        values[i] = finished(scope, call, along(scope, call, i), result);
    return array_joined(scope, array_of_values(scope, result, rank, values, call->span),
                        call->span);
}
