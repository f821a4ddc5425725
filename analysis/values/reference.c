#include "analysis/values/reference.h"

#include "analysis/affine.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

bool reference_keeps_column(const Reference *reference)
{
    for (int i = 1; i < reference->array->rank; i++)
        if (!reference->subscripts[i].slope || !expr_is_integer(reference->subscripts[i].slope, 0))
            return false;
    return !symbol_stride(reference->array, 0);
}

int64_t index_origin(const Symbol *array, int dimension)
{
    int64_t lower = 1;

    expr_integer_value(array->dimensions[dimension].lower, &lower);
    return lower;
}

const Expr *reference_element(Arena *arena, const Reference *reference, int trip)
{
    const Symbol *array = reference->array;
    const Expr **subscripts = NEW_ARRAY(arena, const Expr *, array->rank);

    for (int i = 0; i < array->rank; i++) {
        Subscript subscript = reference->subscripts[i];
        const Expr *trips = expr_integer(arena, INTEGER_TYPE, trip);

        if (subscript.slope)
            subscripts[i] = affine_simplify(
                arena, expr_binary(arena, OP_ADD, subscript.formula,
                                   expr_binary(arena, OP_MULTIPLY, trips, subscript.slope)));
        else if (reference->layout == LAYOUT_PACKED)
            subscripts[i] = subscript.formula;
        else
            subscripts[i] = expr_integer(arena, INTEGER_TYPE, index_origin(array, i));
    }
    return expr_element(arena, array, subscripts);
}
