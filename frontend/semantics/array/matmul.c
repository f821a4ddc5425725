/* MATMUL, as the plain nest that the planner then tiles, vectorizes and threads like any other:
 *
 *     DO J;  DO I;  C(I,J) = 0
 *     DO J;  DO K;  DO I;  C(I,J) = C(I,J) + A(I,K)*B(K,J)
 */
#include "frontend/semantics/array/function.h"

#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/expression.h"

static const Expr *term(Scope *scope, const Expr *a, const Expr *b, Span span)
{
    return operator_expr(scope, a->type.base == TYPE_LOGICAL ? OP_AND : OP_MULTIPLY, span, a, b);
}

static Block adding(Scope *scope, const Expr *total, const Expr *more, Span span)
{
    Operator op = total->type.base == TYPE_LOGICAL ? OP_OR : OP_ADD;

    return block_assigning(scope, total, operator_expr(scope, op, span, total, more));
}

/* Whether the first subscript of the array in the element steps with this index. */
static bool runs_along(const Expr *element, const Expr *index)
{
    while (element->kind != EXPR_ELEMENT && element->count > 0)
        element = element->operands[0];
    return element->count > 0 && expr_mentions(element->operands[0], index->symbol);
}

/* I1 runs over K, I2 over any rows and I3 over any columns. */
static void by_dot_products(Scope *scope, Array a, Array b, Array result, Span span)
{
    const Expr *inner = sweep_index(scope, 0), *row = sweep_index(scope, 1),
               *column = sweep_index(scope, 2);
    const Expr *product =
        term(scope, array_at(scope, a, (const Expr *[]){row, inner} + (a.shape.rank == 1)),
             array_at(scope, b, (const Expr *[]){inner, column}), span);
    const Expr *total = hoisted_scalar(scope, "TOTAL", product->type);
    Sweep along = sweep_of(scope, 1, b.shape.extents);
    Sweep across = {.rank = 3,
                    .extents = (const Expr *[]){NULL, a.shape.rank == 2 ? a.shape.extents[0] : NULL,
                                                b.shape.rank == 2 ? b.shape.extents[1] : NULL}};
    const Expr *place =
        array_at(scope, result, (const Expr *[]){row, column} + (a.shape.rank == 1));
    Block body = block_assigning(scope, total, small_constant(scope, total->type, 0));

    block_append(scope->arena, &body,
                 sweep_nest(scope, &along, adding(scope, total, product, span), span));
    block_append(scope->arena, &body, block_assigning(scope, place, total));
    hoist_all(scope, sweep_nest(scope, &across, body, span), span);
}

/* I1 runs over the rows, I2 over K and I3 over any columns. */
static void by_columns(Scope *scope, Array a, Array b, Array result, Span span)
{
    const Expr *row = sweep_index(scope, 0), *inner = sweep_index(scope, 1),
               *column = sweep_index(scope, 2);
    const Expr *product =
        term(scope, a.element, array_at(scope, b, (const Expr *[]){inner, column}), span);
    const Expr *place = array_at(scope, result, (const Expr *[]){row, column});
    Sweep all = sweep_of(scope, 2, a.shape.extents);

    if (b.shape.rank == 2)
        all.extents[all.rank++] = b.shape.extents[1];
    hoist_all(scope, array_filling(scope, result, small_constant(scope, product->type, 0), span),
              span);
    hoist_all(scope, sweep_nest(scope, &all, adding(scope, place, product, span), span), span);
}

Array matmul_of(Scope *scope, const IntrinsicCall *call)
{
    Array a = array_argument(call, "MATRIX_A"), b = array_argument(call, "MATRIX_B");
    Sweep shape = sweep_of(scope, 0, NULL);

    require_rank(scope, call, "MATRIX_A", 1, 2);
    require_rank(scope, call, "MATRIX_B", 3 - a.shape.rank, 2);
    int64_t columns =
        sweep_constant_size(&(Sweep){.rank = 1, .extents = &a.shape.extents[a.shape.rank - 1]});
    int64_t rows = sweep_constant_size(&(Sweep){.rank = 1, .extents = b.shape.extents});

    if (columns >= 0 && rows >= 0 && columns != rows)
        fail(scope, call->span,
             "the first factor has %" PRId64 " columns, but the second has %" PRId64 " rows",
             columns, rows);
    if (a.shape.rank == 2) {
        shape.extents[shape.rank++] = a.shape.extents[0];
        b = cheap_to_repeat(scope, b);
    }
    if (b.shape.rank == 2) {
        shape.extents[shape.rank++] = b.shape.extents[1];
        a = cheap_to_repeat(scope, a);
    }
    Array result = call_result(scope, call, "PRODUCT",
                               term(scope, a.element, b.element, call->span)->type, &shape);

    if (a.shape.rank == 1 || runs_along(a.element, sweep_index(scope, 1)))
        by_dot_products(scope, a, b, result, call->span);
    else
        by_columns(scope, a, b, result, call->span);
    return result;
}
