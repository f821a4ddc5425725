/* Recovers the triplets of a section from the element that a sweep has reached. */
#include "frontend/semantics/object/section.h"

#include "frontend/part.h"
#include "frontend/semantics/array/linear.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/expression.h"

/* Whether neighbours along the dimension are a whole number of elements apart. */
static bool has_stride(const Symbol *symbol, int dimension)
{
    int own = symbol_own_rank(symbol);
    int64_t size = type_size(symbol->type);

    return dimension < own || (size > 0 && type_size(symbol->part->of->type) % size == 0 &&
                               has_stride(symbol->part->of, dimension - own));
}

static const Expr *at_position(Scope *scope, const Expr *subscript, int dimension,
                               const Expr *position)
{
    return simplified(scope,
                      substituted(scope, subscript, 1, &scope->indices[dimension], &position));
}

const Expr *section_of(Scope *scope, const Expr *element, const Sweep *sweep)
{
    if (element->kind != EXPR_ELEMENT || sweep->indexed)
        return NULL;
    const Expr **subscripts = NEW_ARRAY(scope->scratch, const Expr *, element->count);
    int swept = 0;

    for (int i = 0; i < element->count; i++) {
        const Expr *subscript = subscripts[i] = element->operands[i];

        if (!varies_in_sweep(scope, subscript))
            continue;
        if (swept == sweep->rank || !has_stride(element->symbol, i))
            return NULL;
        const Expr *first = at_position(scope, subscript, swept, index_literal(scope, 1));
        const Expr *second = at_position(scope, subscript, swept, index_literal(scope, 2));

        if (varies_in_sweep(scope, first))
            return NULL;
        subscripts[i] = expr_range(scope->arena, first,
                                   at_position(scope, subscript, swept, sweep->extents[swept]),
                                   difference_of(scope, second, first));
        swept++;
    }
    return swept == sweep->rank
               ? placed(expr_section(scope->arena, element->symbol, subscripts), element->span)
               : NULL;
}

const Expr *whole_section(Scope *scope, const Expr *array)
{
    const Expr *ranges[HIGHEST_RANK];

    for (int i = 0; i < array_rank(array); i++)
        ranges[i] = expr_range(scope->arena, array_lower(scope, array, i, array->span),
                               array_upper(scope, array, i, array->span), index_literal(scope, 1));
    const Expr *element = array_element(scope, array, ranges, array->span);

    return placed(expr_section(scope->arena, array->symbol, element->operands), array->span);
}
