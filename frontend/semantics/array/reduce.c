/* SUM, MAXLOC and their kin, as loops that take the elements in order, as gfortran's do. Along the
 * first dimension the running values are scalars; along another they are arrays, so that the
 * innermost loop still steps through memory. */
#include "frontend/semantics/array/function.h"

#include "frontend/semantics/array/constructor.h"
#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/types.h"

#include <float.h>

typedef struct {
    Scope *scope;
    const IntrinsicCall *call;
    const Expr *element, *mask, *back; /* the last two may be NULL */
    Sweep shape;
    Sweep reduced, kept; /* `shape`, with no extents for the other dimensions */
    int dimension;
    Array result; /* if it is an array, once it is made */

    Block start, step, finish;
    const Expr *values[HIGHEST_RANK]; /* the value; or a place for each dimension reduced */
} Reduction;

static bool runs_in_arrays(const Reduction *reduction)
{
    return reduction->dimension > 0;
}

static void add(const Reduction *reduction, Block *block, const Expr *target, const Expr *value)
{
    block_append(reduction->scope->arena, block, block_assigning(reduction->scope, target, value));
}

/* A running value, which starts as `first`. The one that `is_result` can run in the result. */
static const Expr *running(Reduction *reduction, const char *stem, const Expr *first,
                           bool is_result)
{
    Scope *scope = reduction->scope;
    Sweep shape = shape_without(scope, &reduction->shape, reduction->dimension);
    const Expr *variable;

    if (!runs_in_arrays(reduction)) {
        variable = hoisted_scalar(scope, stem, first->type);
    } else if (is_result) {
        reduction->result = call_result(scope, reduction->call, stem, first->type, &shape);
        variable = element_across(scope, reduction->result, reduction->dimension);
    } else {
        variable = element_across(scope, hoisted_array(scope, stem, first->type, &shape),
                                  reduction->dimension);
    }
    add(reduction, &reduction->start, variable, first);
    return variable;
}

static const Expr *applied(Scope *scope, Intrinsic intrinsic, Type type, const Expr *a,
                           const Expr *b)
{
    return expr_intrinsic(scope->arena, intrinsic, type, b ? 2 : 1, (const Expr *[]){a, b});
}

static Block loops_over_reduced(const Reduction *reduction, Block step)
{
    return sweep_nest(reduction->scope, &reduction->reduced,
                      block_under(reduction->scope, reduction->mask, step), reduction->call->span);
}

/* The rest of the elements can change nothing. */
static void add_exit(const Reduction *reduction, Block *block)
{
    Stmt *exit = stmt_new(reduction->scope->arena, STMT_EXIT, NULL);

    exit->depth = reduction->dimension == NO_DIMENSION ? reduction->shape.rank - 1 : 0;
    if (!runs_in_arrays(reduction))
        block_add(reduction->scope->arena, block, exit);
}

/* ---- Totals ---- */

static void accumulate(Reduction *reduction, Operator op, const Expr *term)
{
    Scope *scope = reduction->scope;
    const Expr *total =
        running(reduction, "TOTAL", small_constant(scope, term->type, op == OP_MULTIPLY), true);

    add(reduction, &reduction->step, total,
        operator_expr(scope, op, reduction->call->span, total, term));
    reduction->values[0] = total;
}

static void combine_bits(Reduction *reduction, Intrinsic intrinsic)
{
    Scope *scope = reduction->scope;
    Type type = reduction->element->type;
    const Expr *bits = running(reduction, "BITS",
                               small_constant(scope, type, -(intrinsic == INTRINSIC_IAND)), true);

    add(reduction, &reduction->step, bits,
        applied(scope, intrinsic, type, bits, reduction->element));
    reduction->values[0] = bits;
}

/* ANY looks for an element that is true, and ALL for one that is false. */
static void look_for(Reduction *reduction, const Expr *element, bool wanted)
{
    Scope *scope = reduction->scope;
    const Expr *holds =
        running(reduction, "HOLDS", small_constant(scope, element->type, !wanted), true);
    Block found = block_assigning(scope, holds, small_constant(scope, element->type, wanted));

    add_exit(reduction, &found);
    reduction->step =
        block_under(scope, wanted ? element : expr_unary(scope->arena, OP_NOT, element), found);
    reduction->values[0] = holds;
}

static void dot_product(Reduction *reduction)
{
    Scope *scope = reduction->scope;
    const IntrinsicCall *call = reduction->call;
    const Expr *left = reduction->element, *right = array_argument(call, "VECTOR_B").element;

    require_rank(scope, call, "VECTOR_A", 1, 1);
    require_rank(scope, call, "VECTOR_B", 1, 1);
    require_conforming(scope, call, "VECTOR_B", &reduction->shape);
    if (left->type.base == TYPE_COMPLEX)
        left = applied(scope, INTRINSIC_CONJG, left->type, left, NULL);
    if (left->type.base == TYPE_LOGICAL)
        look_for(reduction, operator_expr(scope, OP_AND, call->span, left, right), true);
    else
        accumulate(reduction, OP_ADD, operator_expr(scope, OP_MULTIPLY, call->span, left, right));
}

/* An element that is to be read more than once in a step. */
static const Expr *in_hand(Reduction *reduction, const Expr *element, Block *step)
{
    if (element->kind == EXPR_ELEMENT && !has_effects(element))
        return element;
    const Expr *held =
        hoisted_scalar(reduction->scope, "VALUE", type_of_value(reduction->scope, element));

    add(reduction, step, held, element);
    return held;
}

/* The squares are scaled by the largest magnitude so far, so that none overflows. */
static void norm2(Reduction *reduction)
{
    Scope *scope = reduction->scope;
    Arena *arena = scope->arena;
    Type type = reduction->element->type;
    const Expr *zero = small_constant(scope, type, 0), *one = small_constant(scope, type, 1);
    const Expr *total = running(reduction, "TOTAL", zero, true),
               *scale = running(reduction, "SCALE", one, false);
    const Expr *size = in_hand(
        reduction, applied(scope, INTRINSIC_ABS, type, reduction->element, NULL), &reduction->step);
    const Expr *squares[2];

    for (int grows = 0; grows < 2; grows++) {
        const Expr *ratio = expr_parens(
            arena, expr_binary(arena, OP_DIVIDE, grows ? scale : size, grows ? size : scale));

        squares[grows] =
            expr_binary(arena, OP_POWER, ratio, small_constant(scope, scope->integer, 2));
    }
    Block rescale = block_assigning(
        scope, total,
        expr_binary(arena, OP_ADD, expr_binary(arena, OP_MULTIPLY, total, squares[1]), one));

    add(reduction, &rescale, scale, size);
    block_add(
        arena, &reduction->step,
        stmt_if(arena, NULL, expr_binary(arena, OP_GT, size, scale), rescale,
                block_assigning(scope, total, expr_binary(arena, OP_ADD, total, squares[0]))));
    add(reduction, &reduction->finish, total,
        expr_binary(arena, OP_MULTIPLY, scale, applied(scope, INTRINSIC_SQRT, type, total, NULL)));
    reduction->values[0] = total;
}

/* ---- Extrema and places ---- */

/* Makes a place for each dimension that is reduced, and returns what notes the element in hand. */
static Block places(Reduction *reduction)
{
    Scope *scope = reduction->scope;
    const Expr *none = small_constant(scope, intrinsic_result_type(scope, reduction->call), 0);
    Block note = NO_STATEMENTS;

    for (int i = 0, count = 0; i < reduction->shape.rank; i++)
        if (reduction->reduced.extents[i]) {
            reduction->values[count] = running(reduction, "PLACE", none, true);
            add(reduction, &note, reduction->values[count++], sweep_index(scope, i));
        }
    return note;
}

static const Expr *has_no_place(const Reduction *reduction)
{
    const Expr *place = reduction->values[0];

    g_assert(place);
    return expr_binary(reduction->scope->arena, OP_EQ, place,
                       small_constant(reduction->scope, place->type, 0));
}

static void find_place(Reduction *reduction)
{
    Scope *scope = reduction->scope;
    const Expr *wanted = array_argument(reduction->call, "VALUE").element;
    const Expr *found = operator_expr(scope, wanted->type.base == TYPE_LOGICAL ? OP_EQV : OP_EQ,
                                      reduction->call->span, reduction->element, wanted);
    Block note = places(reduction);

    require_rank(scope, reduction->call, "VALUE", 0, 0);
    if (reduction->back || runs_in_arrays(reduction)) {
        const Expr *takes = has_no_place(reduction);

        note = block_under(
            scope,
            reduction->back ? expr_binary(scope->arena, OP_OR, reduction->back, takes) : takes,
            note);
    } else {
        add_exit(reduction, &note);
    }
    reduction->step = block_under(scope, found, note);
}

/* The extremum of no elements. */
static const Expr *worst_value(Scope *scope, Type type, bool greatest)
{
    double huge = type.kind == 4 ? FLT_MAX : DBL_MAX;

    if (type.base == TYPE_CHARACTER) {
        const Expr *code = small_constant(scope, scope->integer, greatest ? 0 : UCHAR_MAX);

        return applied(scope, INTRINSIC_REPEAT, type,
                       applied(scope, INTRINSIC_CHAR, character_type(scope, 1), code, NULL),
                       type.length);
    }
    const Expr *worst = constant_expr(
        scope, &(Constant){type, type_largest(type), greatest ? -huge : huge, "", 0}, (Span){0});

    /* The least INTEGER has no literal. */
    return type.base == TYPE_INTEGER && greatest ? applied(scope, INTRINSIC_NOT, type, worst, NULL)
                                                 : worst;
}

static const Expr *beats(const Reduction *reduction, const Expr *value, const Expr *best,
                         bool greatest)
{
    Scope *scope = reduction->scope;
    Span span = reduction->call->span;
    const Expr *better = operator_expr(scope, greatest ? OP_GT : OP_LT, span, value, best);

    if (!reduction->back)
        return better;
    return chosen(scope, reduction->back,
                  operator_expr(scope, greatest ? OP_GE : OP_LE, span, value, best), better);
}

static bool mark_seldom(Stmt *stmt, G_GNUC_UNUSED void *data)
{
    stmt->seldom = true;
    return true;
}

/* Where no element has beaten the worst value, the first one wins, unless it is a NaN and another
 * is not. That is rare, so it takes a second pass, which leaves the first simple. */
static Block second_pass(Reduction *reduction, const Expr *best, bool greatest, Block note)
{
    Scope *scope = reduction->scope;
    Arena *arena = scope->arena;
    Block pass = NO_STATEMENTS, step = NO_STATEMENTS;
    const Expr *value = in_hand(reduction, reduction->element, &step);
    Block take = block_assigning(scope, best, value);
    const Expr *wins =
        note.count > 0 ? has_no_place(reduction) : hoisted_scalar(scope, "FIRST", scope->logical);

    if (note.count == 0) {
        add(reduction, &pass, wins, expr_logical(arena, true));
        add(reduction, &take, wins, expr_logical(arena, false));
    }
    block_append(arena, &take, block_rewritten(scope, note, NULL, NULL));
    if (value->type.base == TYPE_REAL) {
        const Expr *is_number =
            expr_unary(arena, OP_NOT, applied(scope, INTRINSIC_ISNAN, LOGICAL_TYPE, value, NULL));

        wins = expr_binary(
            arena, OP_OR, expr_binary(arena, OP_OR, wins, beats(reduction, value, best, greatest)),
            expr_binary(arena, OP_AND, applied(scope, INTRINSIC_ISNAN, LOGICAL_TYPE, best, NULL),
                        is_number));
    }
    block_append(arena, &step, block_under(scope, wins, take));
    block_append(arena, &pass, loops_over_reduced(reduction, step));
    block_walk(pass, mark_seldom, NULL);
    return pass;
}

static void extremum(Reduction *reduction, bool greatest, bool wants_place)
{
    Scope *scope = reduction->scope;
    Arena *arena = scope->arena;
    Type type = type_of_value(scope, reduction->element);
    const Expr *worst = worst_value(scope, type, greatest);
    const Expr *best = reduction->values[0] = running(reduction, "BEST", worst, !wants_place);

    if (type.base == TYPE_INTEGER && !wants_place) {
        add(reduction, &reduction->step, best,
            (greatest ? expr_max : expr_min)(arena, best, reduction->element));
        return;
    }
    const Expr *value = in_hand(reduction, reduction->element, &reduction->step);
    Block note = wants_place ? places(reduction) : NO_STATEMENTS;
    Block take = block_assigning(scope, best, value);

    block_append(arena, &take, note);
    block_append(arena, &reduction->step,
                 block_under(scope, beats(reduction, value, best, greatest), take));
    if (wants_place || type.base == TYPE_REAL)
        reduction->finish = block_under(
            scope, wants_place ? has_no_place(reduction) : expr_binary(arena, OP_EQ, best, worst),
            second_pass(reduction, best, greatest, note));
}

/* ---- The loops ---- */

static void describe(Reduction *reduction)
{
    Scope *scope = reduction->scope;
    ArrayFunction which = reduction->call->form->code;

    switch (which) {
    case ARRAY_ALL:
    case ARRAY_ANY:
        look_for(reduction, reduction->element, which == ARRAY_ANY);
        break;
    case ARRAY_COUNT:
        reduction->mask = reduction->element;
        accumulate(reduction, OP_ADD,
                   small_constant(scope, intrinsic_result_type(scope, reduction->call), 1));
        break;
    case ARRAY_DOT_PRODUCT:
        dot_product(reduction);
        break;
    case ARRAY_FINDLOC:
        find_place(reduction);
        break;
    case ARRAY_IALL:
    case ARRAY_IANY:
    case ARRAY_IPARITY:
        combine_bits(reduction, which == ARRAY_IALL   ? INTRINSIC_IAND
                                : which == ARRAY_IANY ? INTRINSIC_IOR
                                                      : INTRINSIC_IEOR);
        break;
    case ARRAY_MAXLOC:
    case ARRAY_MINLOC:
        extremum(reduction, which == ARRAY_MAXLOC, true);
        break;
    case ARRAY_MAXVAL:
    case ARRAY_MINVAL:
        extremum(reduction, which == ARRAY_MAXVAL, false);
        break;
    case ARRAY_NORM2:
        norm2(reduction);
        break;
    default:
        accumulate(reduction,
                   which == ARRAY_PARITY    ? OP_NEQV
                   : which == ARRAY_PRODUCT ? OP_MULTIPLY
                                            : OP_ADD,
                   reduction->element);
        break;
    }
}

static Reduction reduction_new(Scope *scope, const IntrinsicCall *call, int dimension)
{
    const Argument *source = &call->arguments[0];
    Reduction reduction = {
        .scope = scope,
        .call = call,
        .element = source->value,
        .mask =
            argument_named(call, "MASK") == source ? NULL : array_argument(call, "MASK").element,
        .back = array_argument(call, "BACK").element,
        .shape = source->shape,
        .reduced = sweep_of(scope, source->shape.rank, source->shape.extents),
        .kept = sweep_of(scope, source->shape.rank, source->shape.extents),
        .dimension = source->shape.rank == 1 ? NO_DIMENSION : dimension,
    };

    require_conforming(scope, call, "MASK", &source->shape);
    require_rank(scope, call, "BACK", 0, 0);
    for (int i = 0; i < source->shape.rank; i++)
        (dimension == NO_DIMENSION || dimension == i ? reduction.kept : reduction.reduced)
            .extents[i] = NULL;
    return reduction;
}

Array reduction_of(Scope *scope, const IntrinsicCall *call, int dimension)
{
    Arena *arena = scope->arena;
    Reduction reduction = reduction_new(scope, call, dimension);
    ArrayFunction which = call->form->code;

    describe(&reduction);
    if (runs_in_arrays(&reduction)) {
        Block step = block_under(scope, reduction.mask, reduction.step);

        hoist_all(scope, sweep_nest(scope, &reduction.kept, reduction.start, call->span),
                  call->span);
        hoist_all(scope, sweep_nest(scope, &reduction.shape, step, call->span), call->span);
        if (reduction.finish.count > 0)
            hoist_all(scope, sweep_nest(scope, &reduction.kept, reduction.finish, call->span),
                      call->span);
        return reduction.result;
    }
    Block whole = reduction.start;
    Array result = {.element = reduction.values[0]};

    block_append(arena, &whole, loops_over_reduced(&reduction, reduction.step));
    block_append(arena, &whole, reduction.finish);
    if (reduction.dimension == 0) {
        Sweep shape = shape_without(scope, &reduction.shape, 0);

        result = call_result(scope, call, "RESULT", type_of_value(scope, result.element), &shape);
        add(&reduction, &whole, element_across(scope, result, 0), reduction.values[0]);
    }
    hoist_all(scope, sweep_nest(scope, &reduction.kept, whole, call->span), call->span);
    if (dimension == NO_DIMENSION &&
        (which == ARRAY_MAXLOC || which == ARRAY_MINLOC || which == ARRAY_FINDLOC))
        return array_of_values(scope, result.element->type, reduction.shape.rank, reduction.values,
                               call->span);
    return result;
}
