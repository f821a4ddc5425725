/* TRANSPOSE, SPREAD and RESHAPE are their operands with other subscripts. PACK and UNPACK count
 * their way through a mask. */
#include "frontend/semantics/array/function.h"

#include "frontend/semantics/array/execute.h"
#include "frontend/semantics/array/linear.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"

Array transpose_of(Scope *scope, const IntrinsicCall *call)
{
    Array matrix = array_argument(call, "MATRIX");

    require_rank(scope, call, "MATRIX", 2, 2);
    const Expr *extents[] = {matrix.shape.extents[1], matrix.shape.extents[0]};
    const Expr *positions[] = {sweep_index(scope, 1), sweep_index(scope, 0)};

    return (Array){.shape = sweep_of(scope, 2, extents),
                   .element = array_at(scope, matrix, positions)};
}

Array spread_of(Scope *scope, const IntrinsicCall *call, int dimension)
{
    Array source = cheap_to_repeat(scope, array_argument(call, "SOURCE"));
    Sweep shape = sweep_of(scope, 0, NULL);

    require_rank(scope, call, "NCOPIES", 0, 0);
    const Expr *copies = as_extent(scope, array_argument(call, "NCOPIES").element);

    for (int i = 0; i <= source.shape.rank; i++)
        shape.extents[shape.rank++] =
            i == dimension ? copies : source.shape.extents[i - (i > dimension)];
    return (Array){.shape = shape, .element = element_across(scope, source, dimension)};
}

/* ---- RESHAPE ---- */

/* The elements of SHAPE or ORDER, and how many there are. */
static int short_vector(Scope *scope, const IntrinsicCall *call, const char *keyword,
                        const Expr *values[HIGHEST_RANK])
{
    Array vector = array_argument(call, keyword);
    int64_t count = sweep_constant_size(&vector.shape);

    require_rank(scope, call, keyword, 1, 1);
    if (count < 1 || count > HIGHEST_RANK)
        fail(scope, argument_named(call, keyword)->syntax->span,
             "the argument %s of RESHAPE must have a constant size, from 1 to %d", keyword,
             HIGHEST_RANK);
    Frame frame = argument_named(call, keyword)->frame;
    Execution *execution = execute(scope, frame.before);
    bool known = execution != NULL;

    for (int i = 0; i < count; i++) {
        values[i] = array_at(scope, vector, (const Expr *[]){index_literal(scope, i + 1)});
        known = known && executed_value(execution, values[i]);
    }
    if (!known)
        frame_spill(scope, frame, call->span);
    for (int i = 0; i < count; i++)
        values[i] = as_extent(scope, known ? executed_value(execution, values[i]) : values[i]);
    return (int)count;
}

Array flattened(Scope *scope, Array array)
{
    if (array.shape.rank == 1)
        return array;
    const Expr *size = sweep_size(scope, &array.shape, scope->index);
    const Expr *position = sweep_position(scope, &array.shape);
    Sweep shape = sweep_of(scope, 1, &size);
    Array flat = hoisted_array(scope, "ELEMENTS", type_of_value(scope, array.element), &shape);
    Array place = {.shape = array.shape, .element = array_at(scope, flat, &position)};

    hoist_all(scope, array_filling(scope, place, array.element, array.element->span),
              array.element->span);
    return flat;
}

/* `size` elements: those of `source`, and then those of `pad`, over and over. */
static Array padded(Scope *scope, Array source, Array pad, const Expr *size, Span span)
{
    Arena *arena = scope->arena;
    Sweep shape = sweep_of(scope, 1, &size);
    Array all = hoisted_array(scope, "ELEMENTS", type_of_value(scope, source.element), &shape);
    const Expr *given = expr_min(arena, not_negative(scope, source.shape.extents[0]), size);
    const Expr *missing = difference_of(scope, size, given), *index = sweep_index(scope, 0);
    const Expr *later = sum_of(scope, index, given);
    const Expr *cycled =
        expr_intrinsic(arena, INTRINSIC_MOD, scope->index, 2,
                       (const Expr *[]){expr_plus(arena, index, -1), pad.shape.extents[0]});
    Array head = {.shape = sweep_of(scope, 1, &given), .element = all.element};
    Array tail = {.shape = sweep_of(scope, 1, &missing), .element = array_at(scope, all, &later)};

    hoist_all(scope, array_filling(scope, head, source.element, span), span);
    hoist_all(scope,
              array_filling(scope, tail,
                            array_at(scope, pad, (const Expr *[]){expr_plus(arena, cycled, 1)}),
                            span),
              span);
    return all;
}

static void check_order(Scope *scope, const Expr *const *order, int count, int rank, Span span)
{
    unsigned seen = 0;
    int64_t value;

    for (int i = 0; i < count && count == rank; i++) {
        if (!expr_integer_value(order[i], &value))
            return;
        seen |= value >= 1 && value <= rank ? 1U << (value - 1) : 0;
    }
    if (seen != (1U << rank) - 1)
        fail(scope, span, "ORDER must hold each of the numbers from 1 to %d once", rank);
}

/* As sweep_position, where the dimensions vary in the order given. */
static const Expr *position_in_order(Scope *scope, const IntrinsicCall *call, const Sweep *shape)
{
    Arena *arena = scope->arena;
    const Expr *order[HIGHEST_RANK];
    const Expr *position = index_literal(scope, 1), *stride = position;
    int count = short_vector(scope, call, "ORDER", order);

    check_order(scope, order, count, shape->rank, argument_named(call, "ORDER")->syntax->span);
    for (int i = 0; i < count; i++) {
        const Expr *index = sweep_index(scope, 0), *extent = shape->extents[0];

        for (int k = 1; k < count; k++) {
            const Expr *meant = expr_binary(arena, OP_EQ, order[i], index_literal(scope, k + 1));

            index = chosen(scope, meant, sweep_index(scope, k), index);
            extent = chosen(scope, meant, shape->extents[k], extent);
        }
        position = sum_of(scope, position,
                          expr_binary(arena, OP_MULTIPLY, stride, expr_plus(arena, index, -1)));
        stride = expr_binary(arena, OP_MULTIPLY, stride, extent);
    }
    return position;
}

Array reshape_of(Scope *scope, const IntrinsicCall *call)
{
    Array source = array_argument(call, "SOURCE"), pad = array_argument(call, "PAD");
    Sweep shape = sweep_of(scope, 0, NULL);

    require_rank(scope, call, "SOURCE", 1, HIGHEST_RANK);
    require_rank(scope, call, "PAD", 1, HIGHEST_RANK);
    require_type(scope, call, "PAD", source.element->type);
    shape.rank = short_vector(scope, call, "SHAPE", shape.extents);
    int64_t given = sweep_constant_size(&source.shape), needed = sweep_constant_size(&shape);

    if (!pad.element && given >= 0 && given < needed)
        fail(scope, call->span,
             "this shape takes %" PRId64 " elements, but SOURCE has only %" PRId64
             " and there is no PAD",
             needed, given);
    source = flattened(scope, source);
    if (pad.element)
        source = padded(scope, source, flattened(scope, pad),
                        sweep_size(scope, &shape, scope->index), call->span);
    const Expr *position = array_argument(call, "ORDER").element
                               ? position_in_order(scope, call, &shape)
                               : sweep_position(scope, &shape);

    return (Array){.shape = shape, .element = array_at(scope, source, &position)};
}

/* ---- PACK and UNPACK ---- */

/* Counts an element that the mask selects, and then does `use`. */
static Block counting(Scope *scope, const Expr *count, Block use)
{
    Block block = block_assigning(scope, count, expr_plus(scope->arena, count, 1));

    block_append(scope->arena, &block, use);
    return block;
}

Array pack_of(Scope *scope, const IntrinsicCall *call)
{
    Array array = array_argument(call, "ARRAY"), vector = array_argument(call, "VECTOR");
    Type type = type_of_value(scope, array.element);

    require_rank(scope, call, "ARRAY", 1, HIGHEST_RANK);
    require_rank(scope, call, "VECTOR", 1, 1);
    require_type(scope, call, "VECTOR", type);
    require_conforming(scope, call, "MASK", &array.shape);
    const Expr *most = sweep_size(scope, &array.shape, scope->index);
    Sweep room = vector.element ? vector.shape : sweep_of(scope, 1, &most);
    Array packed = hoisted_array(scope, "PACKED", type, &room);
    const Expr *count = hoisted_value(scope, "COUNT", placed(index_literal(scope, 0), call->span));
    Block keep = counting(scope, count,
                          block_assigning(scope, array_at(scope, packed, &count), array.element));

    if (vector.element)
        hoist_all(scope, array_filling(scope, packed, vector.element, call->span), call->span);
    else
        packed.shape.extents[0] = count;
    hoist_all(scope,
              sweep_nest(scope, &array.shape,
                         block_under(scope, array_argument(call, "MASK").element, keep),
                         call->span),
              call->span);
    return packed;
}

Array unpack_of(Scope *scope, const IntrinsicCall *call)
{
    Arena *arena = scope->arena;
    Array vector = array_argument(call, "VECTOR"), mask = array_argument(call, "MASK");
    Type type = type_of_value(scope, vector.element);

    require_rank(scope, call, "VECTOR", 1, 1);
    require_rank(scope, call, "MASK", 1, HIGHEST_RANK);
    require_type(scope, call, "FIELD", type);
    require_conforming(scope, call, "FIELD", &mask.shape);
    Array result = call_result(scope, call, "UNPACKED", type, &mask.shape);
    const Expr *count = hoisted_value(scope, "COUNT", placed(index_literal(scope, 0), call->span));
    Stmt *step =
        stmt_if(arena, NULL, mask.element,
                counting(scope, count,
                         block_assigning(scope, result.element, array_at(scope, vector, &count))),
                block_assigning(scope, result.element, array_argument(call, "FIELD").element));

    hoist_all(scope, sweep_nest(scope, &mask.shape, block_of(arena, step), call->span), call->span);
    return result;
}
