/* A small temporary of constant size is a plain local. Any other is on the heap, so that none can
 * overflow a stack. */
#include "frontend/semantics/array/temporary.h"

#include "frontend/semantics/array/allocate.h"
#include "frontend/semantics/array/loops.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/walk.h"

enum { LARGEST_FIXED = 2048 }; /* bytes */

static Array swept(Scope *scope, const Expr *whole, const Sweep *shape)
{
    const Expr *indices[HIGHEST_RANK];

    for (int i = 0; i < shape->rank; i++)
        indices[i] = sweep_index(scope, i);
    return (Array){sweep_of(scope, shape->rank, shape->extents),
                   array_element(scope, whole, indices, (Span){0}), whole};
}

Array fixed_array(Scope *scope, const char *stem, Type type, const Sweep *shape)
{
    Symbol *symbol = scope_temporary(scope, stem, type);
    Dimension *dimensions = NEW_ARRAY(scope->arena, Dimension, shape->rank);

    for (int i = 0; i < shape->rank; i++) {
        int64_t extent = 0;

        expr_integer_value(shape->extents[i], &extent);
        dimensions[i].lower = index_literal(scope, 1);
        dimensions[i].upper = index_literal(scope, MAX(extent, 1));
    }
    check_shape_fits(scope, symbol, dimensions, shape->rank);
    symbol->rank = shape->rank;
    symbol->dimensions = dimensions;
    return swept(scope, expr_name(scope->arena, symbol), shape);
}

Array hoisted_array(Scope *scope, const char *stem, Type type, const Sweep *shape)
{
    int64_t count = sweep_constant_size(shape), size = type_size(type);

    if (scope->folding || (count >= 0 && size >= 0 && count <= LARGEST_FIXED / MAX(size, 1)))
        return fixed_array(scope, stem, type, shape);
    const Expr *whole = allocatable_temporary(scope, stem, type, shape->rank);

    hoist_all(scope, allocation_of(scope, whole, NULL, shape->extents), (Span){0});
    hoist_release(scope, deallocation_of(scope, whole));
    return swept(scope, whole, shape);
}

Block array_filling(Scope *scope, Array array, const Expr *value, Span span)
{
    return sweep_nest(scope, &array.shape, block_assigning(scope, array.element, value), span);
}

Array hoisted_duplicate(Scope *scope, Array value)
{
    const Expr *element = hoist_scalars(scope, value.element, NULL);
    Array copy = hoisted_array(scope, "COPY", type_of_value(scope, element), &value.shape);

    hoist_all(scope, array_filling(scope, copy, element, element->span), element->span);
    return copy;
}
