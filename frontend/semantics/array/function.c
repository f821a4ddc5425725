/* Checks the arguments of a transformational intrinsic, and hands it to the file that writes it. */
#include "frontend/semantics/array/function.h"

#include "frontend/semantics/array/assign.h"
#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/types.h"

/* ---- Arguments ---- */

Array array_argument(const IntrinsicCall *call, const char *keyword)
{
    const Argument *argument = argument_named(call, keyword);

    return argument ? (Array){.shape = argument->shape, .element = argument->value} : (Array){0};
}

void require_rank(Scope *scope, const IntrinsicCall *call, const char *keyword, int least, int most)
{
    const Argument *argument = argument_named(call, keyword);
    int rank = argument && argument->value ? argument->shape.rank : least;

    if (rank >= least && rank <= most)
        return;
    if (rank == 0)
        fail(scope, argument->syntax->span,
             "the intrinsic %s needs an array as %s; if it is your own procedure, declare it "
             "EXTERNAL",
             call->form->name, keyword);
    fail(scope, argument->syntax->span, "the argument %s of %s cannot have rank %d", keyword,
         call->form->name, rank);
}

void require_conforming(Scope *scope, const IntrinsicCall *call, const char *keyword,
                        const Sweep *shape)
{
    const Argument *argument = argument_named(call, keyword);

    if (argument && argument->shape.rank > 0)
        require_same_shape(scope, shape, &argument->shape, argument->syntax->span);
}

void require_type(Scope *scope, const IntrinsicCall *call, const char *keyword, Type type)
{
    const Expr *value = array_argument(call, keyword).element;

    if (value && (value->type.base != type.base || value->type.kind != type.kind ||
                  value->type.record != type.record))
        fail(scope, argument_named(call, keyword)->syntax->span,
             "the argument %s of %s must be %s here, not %s", keyword, call->form->name,
             type_name(scope, type), type_name(scope, value->type));
}

/* ---- Pieces ---- */

Array call_result(Scope *scope, const IntrinsicCall *call, const char *stem, Type type,
                  const Sweep *shape)
{
    GPtrArray *operands = arena_list(scope->scratch);

    for (const Argument *argument = call->arguments; argument < call->arguments + call->count;
         argument++)
        array_list(operands, (Array){.shape = argument->shape, .element = argument->value});
    return result_array(scope, call->span, stem, type, shape, operands);
}

static bool is_cheap(const Scope *scope, const Expr *element)
{
    if (element->kind == EXPR_PARENS || element->kind == EXPR_CONVERT ||
        element->kind == EXPR_UNARY ||
        (element->kind == EXPR_INTRINSIC && element->intrinsic == INTRINSIC_CONJG))
        return is_cheap(scope, element->operands[0]);
    return !varies_in_sweep(scope, element) ||
           (element->kind == EXPR_ELEMENT && !has_effects(element) &&
            !expr_has(element, EXPR_INTRINSIC));
}

Array cheap_to_repeat(Scope *scope, Array array)
{
    return is_cheap(scope, array.element) ? array : hoisted_duplicate(scope, array);
}

Sweep shape_without(Scope *scope, const Sweep *shape, int dimension)
{
    Sweep rest = sweep_of(scope, 0, NULL);

    for (int i = 0; i < shape->rank; i++)
        if (i != dimension)
            rest.extents[rest.rank++] = shape->extents[i];
    return rest;
}

const Expr *element_across(Scope *scope, Array array, int dimension)
{
    const Expr *positions[HIGHEST_RANK];

    for (int i = 0; i < array.shape.rank; i++)
        positions[i] = sweep_index(scope, i + (i >= dimension));
    return array_at(scope, array, positions);
}

const Expr *small_constant(Scope *scope, Type type, int value)
{
    return constant_expr(scope, &(Constant){type, value, value, "", 0}, (Span){0});
}

/* ---- DIM ---- */

typedef Array Along(Scope *scope, const IntrinsicCall *call, int dimension);

/* Where DIM is known only at run time, each value that it may have gets a branch. */
static Array along_any(Scope *scope, const IntrinsicCall *call, Along *function, const Expr *given,
                       int count)
{
    Arena *arena = scope->arena;
    Destination *destination = scope->destination;
    const Expr *tests[HIGHEST_RANK] = {0};
    Array values[HIGHEST_RANK] = {0};
    Frame frames[HIGHEST_RANK] = {0};
    Block branches = NO_STATEMENTS;

    scope->destination = NULL;
    for (int i = 0; i < count; i++) {
        Frame outer = frame_open(scope);

        values[i] = function(scope, call, i);
        frames[i] = frame_close(scope, outer);
        tests[i] = expr_binary(arena, OP_EQ, given, index_literal(scope, i + 1));
    }
    scope->destination = destination;
    Sweep shape = sweep_of(scope, values[0].shape.rank, values[0].shape.extents);

    for (int i = 1; i < count; i++)
        for (int k = 0; k < shape.rank; k++)
            shape.extents[k] =
                chosen(scope, tests[i], values[i].shape.extents[k], shape.extents[k]);
    Array result =
        call_result(scope, call, "RESULT", type_of_value(scope, values[0].element), &shape);

    for (int i = count - 1; i >= 0; i--) {
        Array place = {.shape = values[i].shape, .element = result.element};
        Block branch = frame_around(scope, frames[i],
                                    array_filling(scope, place, values[i].element, call->span));

        branches = i == count - 1
                       ? branch
                       : block_of(arena, stmt_if(arena, NULL, tests[i], branch, branches));
    }
    hoist_all(scope, branches, call->span);
    return result;
}

/* DIM may be from 1 to `count`, and is `otherwise` if it is absent. */
static Array along(Scope *scope, const IntrinsicCall *call, Along *function, int count,
                   int otherwise)
{
    const Expr *given = array_argument(call, "DIM").element;
    Constant value;

    require_rank(scope, call, "DIM", 0, 0);
    if (!given)
        return function(scope, call, otherwise);
    if (!evaluate_constant(scope, given, &value))
        return count == 1 ? function(scope, call, 0)
                          : along_any(scope, call, function, given, count);
    if (value.integer < 1 || value.integer > count)
        fail(scope, given->span, "DIM must be from 1 to %d here", count);
    return function(scope, call, (int)value.integer - 1);
}

/* In `SUM(A, A > 0)` the second argument is the mask, and so on. */
static void find_mask(Scope *scope, const IntrinsicCall *call)
{
    Argument *dimension = argument_named(call, "DIM"), *mask = argument_named(call, "MASK");

    if (!dimension || !dimension->value || dimension->value->type.base != TYPE_LOGICAL)
        return;
    if (mask->value)
        fail(scope, dimension->syntax->span, "the argument DIM of %s must be INTEGER",
             call->form->name);
    mask->syntax = dimension->syntax;
    mask->value = dimension->value;
    mask->shape = dimension->shape;
    dimension->value = NULL;
    dimension->shape.rank = 0;
}

static Array value_of(Scope *scope, const IntrinsicCall *call)
{
    int rank = call->arguments[0].shape.rank;

    switch ((ArrayFunction)call->form->code) {
    case ARRAY_CSHIFT:
    case ARRAY_EOSHIFT:
    case ARRAY_SHIFT_UP:
        require_rank(scope, call, "ARRAY", 1, HIGHEST_RANK);
        return along(scope, call, shift_of, rank, 0);
    case ARRAY_SPREAD:
        require_rank(scope, call, "SOURCE", 0, HIGHEST_RANK - 1);
        return along(scope, call, spread_of, rank + 1, 0);
    case ARRAY_TRANSPOSE:
        return transpose_of(scope, call);
    case ARRAY_RESHAPE:
        return reshape_of(scope, call);
    case ARRAY_PACK:
        return pack_of(scope, call);
    case ARRAY_UNPACK:
        return unpack_of(scope, call);
    case ARRAY_MATMUL:
        return matmul_of(scope, call);
    case ARRAY_TRANSFER:
        return transfer_of(scope, call);
    default:
        require_rank(scope, call, argument_keyword(scope, &call->arguments[0]), 1, HIGHEST_RANK);
        find_mask(scope, call);
        return along(scope, call, reduction_of, rank, NO_DIMENSION);
    }
}

const Expr *array_function(Scope *scope, const IntrinsicCall *call)
{
    for (Argument *argument = call->arguments; argument < call->arguments + call->count; argument++)
        if (argument->value && (call->form->code != ARRAY_TRANSFER || argument->shape.rank > 0))
            argument->value = hoist_scalars(scope, argument->value, NULL);
    Array value = value_of(scope, call);

    /* A view of its operand is no variable: a procedure must get a copy. */
    if (!value.whole && value.shape.rank > 0)
        value.element = expr_parens(scope->arena, value.element);
    return array_joined(scope, value, call->span);
}
