/* TRANSFER. Between two numbers of one size it is an operation; otherwise the source is laid out in
 * a temporary, and its bytes are copied to another. */
#include "frontend/semantics/array/function.h"

#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/object/pointer.h"

/* A variable or a whole temporary of rank 1, with the value's elements side by side. */
static const Expr *laid_out(Scope *scope, Array source)
{
    if (source.shape.rank == 0)
        return hoisted_value(scope, "SOURCE", source.element);
    return (source.shape.rank == 1 ? hoisted_duplicate : flattened)(scope, source).whole;
}

static const Expr *folded_if_constant(Scope *scope, const Expr *value)
{
    const Expr *constant = fold(scope, value);

    return constant ? constant : value;
}

Array transfer_of(Scope *scope, const IntrinsicCall *call)
{
    Arena *arena = scope->arena;
    Array source = array_argument(call, "SOURCE"), mold = array_argument(call, "MOLD");
    const Expr *count = array_argument(call, "SIZE").element;
    Type from = type_of_value(scope, source.element), to = type_of_value(scope, mold.element);
    bool elementwise =
        from.base < TYPE_CHARACTER && to.base < TYPE_CHARACTER && type_size(from) == type_size(to);

    require_rank(scope, call, "SIZE", 0, 0);
    if (elementwise && !count && source.shape.rank == MIN(mold.shape.rank, 1)) {
        const Expr *operands[] = {source.element, small_constant(scope, to, 0)};

        return (Array){.shape = source.shape,
                       .element = expr_intrinsic(arena, INTRINSIC_TRANSFER, to, 2, operands)};
    }
    if ((from.record && from.record->owns_memory) || (to.record && to.record->owns_memory))
        refuse(scope, call->span, "TRANSFERs of types that have ALLOCATABLE components");
    const Expr *given = expr_binary(arena, OP_MULTIPLY, bytes_of(scope, from),
                                    sweep_size(scope, &source.shape, LONG_TYPE));
    const Expr *each = bytes_of(scope, to), *bytes = laid_out(scope, source);
    Array result = {0};

    if (!count && mold.shape.rank > 0)
        count = expr_binary(arena, OP_DIVIDE,
                            expr_binary(arena, OP_ADD, given, expr_plus(arena, each, -1)),
                            expr_max(arena, each, index_literal(scope, 1)));
    if (count) {
        Sweep shape = sweep_of(scope, 1, (const Expr *[]){as_extent(scope, count)});

        result = hoisted_array(scope, "RESULT", to, &shape);
    } else {
        result.whole = result.element = hoisted_scalar(scope, "RESULT", to);
    }
    const Expr *room =
        expr_binary(arena, OP_MULTIPLY, each, sweep_size(scope, &result.shape, LONG_TYPE));
    const Expr *operands[] = {result.whole, bytes,
                              folded_if_constant(scope, expr_min(arena, given, room))};

    hoist(scope, memory_statement(scope, INTRINSIC_COPY_BYTES, 3, operands), call->span);
    return result;
}
