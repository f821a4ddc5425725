/* A reduction becomes a hoisted loop that takes the elements in order, as gfortran's does. A shift
 * becomes its operand with another subscript. */
#include "frontend/semantics/array/function.h"

#include "frontend/build.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <float.h>

static const Expr *constant(Scope *scope, Type type, int64_t integer, double number)
{
    return constant_expr(scope, &(Constant){type, integer, number, "", 0}, (Span){0});
}

static const Expr *function_of(Scope *scope, Intrinsic intrinsic, Type type, const Expr *operand)
{
    return expr_intrinsic(scope->arena, intrinsic, type, 1, &operand);
}

/* The value of the argument whose keyword starts so; or NULL. */
static const Expr *argument(const IntrinsicCall *call, const char *keyword)
{
    for (int i = 0; i < call->count; i++)
        if (g_str_has_prefix(call->arguments[i].keyword, keyword))
            return call->arguments[i].value;
    return NULL;
}

/* ---- Reductions ---- */

typedef struct {
    const Expr *result;
    Block step; /* what each element does to it */
} Reduction;

static Reduction accumulate(Scope *scope, const char *name, Operator op, const Expr *term)
{
    int start = op == OP_MULTIPLY || op == OP_AND;
    const Expr *total =
        hoisted_value(scope, name, placed(constant(scope, term->type, start, start), term->span));
    const Expr *next = operator_expr(scope, op, term->span, total, term);

    return (Reduction){total, block_of(scope->arena, stmt_assign(scope->arena, NULL, total, next))};
}

/* The first of equals wins, and a NaN wins only if all are NaN. */
static Reduction extremum(Scope *scope, const Expr *element, Operator better, bool wants_place)
{
    Arena *arena = scope->arena;
    Type type = element->type;
    double huge = type.kind == 4 ? FLT_MAX : DBL_MAX;
    const Expr *worst = constant(scope, type, type_largest(type), better == OP_GT ? -huge : huge);

    /* The least INTEGER has no literal. */
    if (type.base == TYPE_INTEGER && better == OP_GT)
        worst = function_of(scope, INTRINSIC_NOT, type, worst);
    const Expr *best = hoisted_value(scope, "BEST", placed(worst, element->span));

    if (type.base == TYPE_INTEGER && !wants_place)
        return (Reduction){
            best, block_of(arena, stmt_assign(arena, NULL, best,
                                              (better == OP_GT ? expr_max : expr_min)(arena, best,
                                                                                      element)))};
    const Expr *none = constant(scope, scope->index, 0, 0);
    const Expr *place = hoisted_value(scope, "PLACE", none);
    const Expr *wins = expr_binary(arena, OP_OR, expr_binary(arena, OP_EQ, place, none),
                                   expr_binary(arena, better, element, best));
    Block take = block_of(arena, stmt_assign(arena, NULL, best, element));

    if (type.base == TYPE_REAL) {
        const Expr *is_number =
            expr_unary(arena, OP_NOT, function_of(scope, INTRINSIC_ISNAN, LOGICAL_TYPE, element));
        const Expr *best_is_nan = function_of(scope, INTRINSIC_ISNAN, LOGICAL_TYPE, best);

        wins = expr_binary(arena, OP_OR, wins, expr_binary(arena, OP_AND, best_is_nan, is_number));
    }
    block_add(arena, &take, stmt_assign(arena, NULL, place, sweep_index(scope, 0)));
    return (Reduction){wants_place ? place : best,
                       block_of(arena, stmt_if(arena, NULL, wins, take, NO_STATEMENTS))};
}

static Reduction reduction(Scope *scope, const IntrinsicCall *call, const Expr *element)
{
    ArrayFunction which = call->form->code;

    switch (which) {
    case ARRAY_PRODUCT:
        return accumulate(scope, "TOTAL", OP_MULTIPLY, element);
    case ARRAY_ALL:
    case ARRAY_ANY:
        return accumulate(scope, "HOLDS", which == ARRAY_ALL ? OP_AND : OP_OR, element);
    case ARRAY_COUNT:
        return accumulate(scope, "TOTAL", OP_ADD,
                          expr_convert(scope->arena, scope->integer, element));
    case ARRAY_DOT_PRODUCT:
        if (element->type.base == TYPE_COMPLEX)
            element = function_of(scope, INTRINSIC_CONJG, element->type, element);
        return accumulate(scope, "TOTAL", OP_ADD,
                          operator_expr(scope, OP_MULTIPLY, call->span, element,
                                        hoist_scalars(scope, call->arguments[1].value, NULL)));
    case ARRAY_MAXVAL:
    case ARRAY_MAXLOC:
        return extremum(scope, element, OP_GT, which == ARRAY_MAXLOC);
    case ARRAY_MINVAL:
    case ARRAY_MINLOC:
        return extremum(scope, element, OP_LT, which == ARRAY_MINLOC);
    case ARRAY_SUM:
    case ARRAY_CSHIFT:
    case ARRAY_EOSHIFT:
    case ARRAY_SHIFT_UP:
        break;
    }
    return accumulate(scope, "TOTAL", OP_ADD, element);
}

static const Expr *reduce(Scope *scope, const IntrinsicCall *call, const Sweep *sweep)
{
    Arena *arena = scope->arena;
    const Expr *dimension = argument(call, "DIM");
    const Expr *mask = call->count == 3 ? argument(call, "MASK") : NULL;
    bool wants_place = call->form->code == ARRAY_MAXLOC || call->form->code == ARRAY_MINLOC;

    if (dimension && dimension->type.base == TYPE_LOGICAL) {
        mask = dimension;
        dimension = NULL;
    }
    if (dimension ? sweep->rank > 1 || !expr_is_integer(dimension, 1) : wants_place)
        fail(scope, call->span, "%s is not supported where its result is an array%s",
             call->form->name, sweep->rank == 1 ? "; add DIM=1" : "");
    Reduction made = reduction(scope, call, hoist_scalars(scope, call->arguments[0].value, NULL));

    if (mask)
        made.step = block_of(arena, stmt_if(arena, NULL, hoist_scalars(scope, mask, NULL),
                                            made.step, NO_STATEMENTS));
    hoist(scope, sweep_loops(scope, sweep, made.step, call->span), call->span);
    return wants_place ? converted(scope, made.result, scope->integer) : made.result;
}

/* ---- Shifts ---- */

static const Expr *shift(Scope *scope, const IntrinsicCall *call, const Sweep *sweep)
{
    Arena *arena = scope->arena;
    const Expr *element = call->arguments[0].value;
    const Expr *boundary = call->form->code == ARRAY_EOSHIFT ? call->arguments[2].value : NULL;
    const Expr *places = call->arguments[1].value, *given = argument(call, "DIM");
    Type type = element->type;
    int64_t dimension = 1;

    if (varies_in_sweep(scope, places) || (boundary && varies_in_sweep(scope, boundary)) ||
        (given && !expr_integer_value(given, &dimension)) || dimension < 1 ||
        dimension > sweep->rank)
        fail(scope, call->span, "%s needs a scalar shift and boundary, and a constant dimension",
             call->form->name);
    const Expr *index = sweep_index(scope, (int)dimension - 1),
               *extent = sweep->extents[dimension - 1];
    const Expr *one = constant(scope, scope->index, 1, 0);
    const Expr *from = expr_binary(arena, call->form->code == ARRAY_SHIFT_UP ? OP_SUBTRACT : OP_ADD,
                                   index, converted(scope, places, scope->index));

    sweep_join(scope, sweep, call->span);
    if (call->form->code == ARRAY_CSHIFT) {
        from = expr_intrinsic(arena, INTRINSIC_MODULO, scope->index, 2,
                              (const Expr *[]){expr_plus(arena, from, -1), extent});
        return expr_parens(
            arena, expr_substitute(arena, element, index->symbol, expr_plus(arena, from, 1)));
    }
    /* MERGE may read both of its values, so the subscript is kept within the array. */
    const Expr *inside = expr_min(arena, expr_max(arena, from, one), extent);
    const Expr *choices[] = {
        expr_substitute(arena, element, index->symbol, inside),
        boundary ? converted(scope, boundary, type) : constant(scope, type, 0, 0),
        expr_binary(arena, OP_EQ, from, inside),
    };

    return placed(expr_intrinsic(arena, INTRINSIC_MERGE, type, 3, choices), call->span);
}

const Expr *array_function(Scope *scope, const IntrinsicCall *call, const Sweep *sweep)
{
    if (sweep->rank == 0 || !varies_in_sweep(scope, call->arguments[0].value))
        fail(scope, call->span,
             "the intrinsic %s needs an array; if it is your own procedure, declare it EXTERNAL",
             call->form->name);
    return call->form->code >= ARRAY_CSHIFT ? shift(scope, call, sweep)
                                            : reduce(scope, call, sweep);
}
