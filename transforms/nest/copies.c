/* Reductions into arrays. The box may hold elements that the source never touches, and that are
 * not even there: one to which no part has added anything is left alone.
 *
 *     Y(I) = Y(I) + ...    to    Y_PARTS(:,PART) = 0
 *                                Y_PARTS(I,PART) = Y_PARTS(I,PART) + ...
 *                                WHERE (Y_PARTS(:,PART) /= 0) Y = Y + Y_PARTS(:,PART) */
#include "transforms/nest/copies.h"

#include "frontend/build.h"
#include "transforms/nest/shape.h"

static Stmt *over_box(Arena *arena, Reduction reduction, const Expr *const *indices, Stmt *stmt)
{
    for (int d = 0; d < reduction.variable->rank; d++)
        stmt = loop_counting(arena, NULL, indices[d]->symbol, reduction.box[d].lower,
                             reduction.box[d].upper, 1, block_of(arena, stmt));
    return stmt;
}

Copies copies_of(Region *region, Reduction reduction, const Expr *part, const Expr *parts)
{
    Arena *arena = region->arena;
    Symbol model = *reduction.variable;
    const Expr **indices = NEW_ARRAY(arena, const Expr *, model.rank + 1);

    model.dimensions = reduction.box;
    for (int d = 0; d < model.rank; d++) {
        Type type = type_common(reduction.box[d].lower->type, reduction.box[d].upper->type);

        indices[d] = expr_name(arena, unit_temporary(arena, region->unit, "ELEMENT", type));
    }
    indices[model.rank] = part;

    Dimension layers = {expr_integer(arena, INTEGER_TYPE, 0), expr_plus(arena, parts, -1)};
    const Symbol *stack = region_stack(region, &model, "_PARTS", layers);
    const Expr *total = expr_element(arena, reduction.variable, indices);
    const Expr *own = expr_element(arena, stack, indices);
    const Expr *start = reduction_start(arena, reduction, total);
    Stmt *combine = reduction_combine(arena, reduction, total, own);

    if (reduction.kind != FOLD_CHOICE)
        combine = stmt_if(arena, NULL, expr_binary(arena, OP_NE, own, start),
                          block_of(arena, combine), NO_STATEMENTS);
    return (Copies){stack,
                    over_box(arena, reduction, indices, stmt_assign(arena, NULL, own, start)),
                    over_box(arena, reduction, indices, combine)};
}

const Expr *copy_elements(Arena *arena, Reduction reduction)
{
    const Expr *elements = NULL;

    for (int d = 0; d < reduction.variable->rank; d++) {
        const Expr *extent = expr_plus(
            arena,
            integer_binary(arena, OP_SUBTRACT, reduction.box[d].upper, reduction.box[d].lower), 1);

        extent = expr_convert(arena, (Type){.base = TYPE_REAL, .kind = 8},
                              expr_max(arena, extent, expr_integer(arena, INTEGER_TYPE, 1)));
        elements = elements ? expr_binary(arena, OP_MULTIPLY, elements, extent) : extent;
    }
    return elements;
}
