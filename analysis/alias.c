/* Which variables may share bytes, by what is declared of them. */
#include "analysis/alias.h"

#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

int64_t storage_end(const Symbol *variable)
{
    const Dimension *last = variable->rank > 0 ? &variable->dimensions[variable->rank - 1] : NULL;
    int64_t count = symbol_elements(variable), size = type_size(variable->type), lower = 0;

    if (count < 0 || size < 0 ||
        (last && expr_integer_value(last->lower, &lower) && expr_is_integer(last->upper, lower)))
        return INT64_MAX;
    return variable->offset + count * size;
}

bool variable_is_view(const Symbol *variable)
{
    return variable->part && variable->part->kind == PART_VIEW;
}

bool variable_is_entangled(const Symbol *variable)
{
    return !variable_is_view(variable) && (variable->part || variable->type.base == TYPE_DERIVED ||
                                           symbol_may_be_target(variable));
}

bool variable_is_dense(const Symbol *variable)
{
    return !variable->strides || (variable->allocatable && !symbol_is_jagged(variable));
}

bool may_point_to(const Symbol *pointer, const Symbol *target)
{
    return symbol_is_through_pointer(pointer) && symbol_may_be_target(target) &&
           symbol_is_bound(pointer) == symbol_is_bound(target) &&
           (pointer->type.base == TYPE_DERIVED || target->type.base == TYPE_DERIVED ||
            (pointer->type.base == target->type.base && pointer->type.kind == target->type.kind));
}

/* A descriptor lies in the structure around its array. */
static bool holds(const Symbol *outer, const Symbol *inner)
{
    if (!symbol_is_bound(inner))
        return symbol_is_within(inner, outer);
    inner = inner->part->of;
    return inner->part && !symbol_is_bound(outer) && outer->type.base == TYPE_DERIVED &&
           variables_overlap(outer, inner->part->of);
}

static bool parts_overlap(const Symbol *a, const Symbol *b)
{
    if (holds(a, b) || holds(b, a) || may_point_to(a, b) || may_point_to(b, a))
        return true;
    return (a->part || b->part) && symbol_root(a) != symbol_root(b) && symbol_root(a)->storage &&
           symbol_root(a)->storage == symbol_root(b)->storage && symbol_root(a)->storage->overlaid;
}

bool variables_overlap(const Symbol *a, const Symbol *b)
{
    if (a == b || (a->result && b->result))
        return true;
    if (variable_is_view(a) || variable_is_view(b))
        return false;
    if ((variable_is_entangled(a) || variable_is_entangled(b)) && parts_overlap(a, b))
        return true;
    return a->storage && a->storage == b->storage && a->storage->overlaid &&
           a->offset < storage_end(b) && b->offset < storage_end(a);
}
