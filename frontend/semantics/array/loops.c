/* Loops over sweeps, as a person would write them. They run over the subscripts of the first array
 * in their body, and are cut where a shift wraps around, so that no element needs a test:
 *
 *     B(2:N) = CSHIFT(A(2:N), 1)      DO I1 = 2, N - 1;  B(I1) = A(I1 + 1)
 *                                     IF (N >= 2) B(N) = A(2)
 */
#include "frontend/semantics/array/loops.h"

#include "frontend/semantics/array/linear.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/walk.h"

const Expr *chosen(Scope *scope, const Expr *condition, const Expr *usual, const Expr *otherwise)
{
    Constant holds;

    if (evaluate_constant(scope, condition, &holds))
        return holds.integer ? usual : otherwise;
    if (expr_equal(usual, otherwise))
        return usual;
    return expr_intrinsic(
        scope->arena, INTRINSIC_MERGE, usual->type, 3,
        (const Expr *[]){usual, converted(scope, otherwise, usual->type), condition});
}

Loop loop_reversed(Scope *scope, Loop loop)
{
    Arena *arena = scope->arena;
    const Expr *first = loop.first;

    if (expr_is_integer(loop.step, 1) || expr_is_integer(loop.step, -1))
        loop.first = loop.last;
    else
        loop.first = sum_of(scope, first,
                            expr_binary(arena, OP_MULTIPLY, loop.step,
                                        expr_plus(arena, loop_trips(arena, &loop), -1)));
    loop.last = first;
    loop.step = expr_unary(arena, OP_NEGATE, loop.step);
    return loop;
}

/* ---- Running over subscripts ---- */

typedef struct {
    Scope *scope;
    const Expr *index;
    const Expr *offset; /* what the first subscript that steps with the index adds to it */
} Rebasing;

static bool find_offset(const Expr *expr, void *data)
{
    Rebasing *rebasing = data;
    int64_t factor;

    for (int i = 0; expr->kind == EXPR_ELEMENT && i < expr->count && !rebasing->offset; i++) {
        if (!linear_in(expr->operands[i], rebasing->index->symbol, &factor) || factor != 1 ||
            expr->operands[i]->type.kind != rebasing->index->type.kind)
            continue;
        const Expr *offset = difference_of(rebasing->scope, expr->operands[i], rebasing->index);

        if (!varies_in_sweep(rebasing->scope, offset) && !has_effects(offset))
            rebasing->offset = offset;
    }
    return !rebasing->offset;
}

static const Expr *rebase(const Expr *expr, void *data)
{
    const Rebasing *rebasing = data;
    const Expr *position = difference_of(rebasing->scope, rebasing->index, rebasing->offset);

    return substituted(rebasing->scope, expr, 1, &rebasing->index->symbol, &position);
}

/* The loop for a dimension, without a body. `rebasing` has looked for its offset. */
static Loop loop_over(const Rebasing *rebasing, const Expr *extent)
{
    Scope *scope = rebasing->scope;
    const Expr *one = index_literal(scope, 1);
    Loop loop = {.variable = rebasing->index->symbol, .first = one, .last = extent, .step = one};

    if (rebasing->offset) {
        loop.first = sum_of(scope, one, rebasing->offset);
        loop.last = sum_of(scope, extent, rebasing->offset);
    }
    return loop;
}

/* ---- Cutting ---- */

/* The trips that satisfy all the conditions run from above the `floors` up to the `ceilings`. */
typedef struct {
    Scope *scope;
    int dimension;
    GPtrArray *floors, *ceilings;
    enum { BELOW, BETWEEN, ABOVE } piece;
} Cutting;

/* If `expr` chooses by the index: the last trip before its choice changes. */
static const Expr *cut_of(const Cutting *cutting, const Expr *expr)
{
    Scope *scope = cutting->scope;
    const Expr *index = sweep_index(scope, cutting->dimension);
    int64_t factor;

    if (expr->kind != EXPR_INTRINSIC || expr->intrinsic != INTRINSIC_MERGE)
        return NULL;
    const Expr *test = expr->operands[2];

    if (test->kind != EXPR_BINARY || (test->op != OP_LE && test->op != OP_GT) || test->span.file ||
        !type_equal(test->operands[0]->type, index->type))
        return NULL;
    const Expr *excess = difference_of(scope, test->operands[0], test->operands[1]);

    if (!linear_in(excess, index->symbol, &factor) || factor != 1)
        return NULL;
    for (int inner = 0; inner < cutting->dimension; inner++)
        if (expr_mentions(excess, scope->indices[inner]))
            return NULL;
    return difference_of(scope, index, excess);
}

static GPtrArray *side_of(const Cutting *cutting, const Expr *choice)
{
    return choice->operands[2]->op == OP_GT ? cutting->floors : cutting->ceilings;
}

static gboolean same_cut(const void *a, const void *b)
{
    return same_value(a, b);
}

static bool find_cut(const Expr *expr, void *data)
{
    const Expr *cut = cut_of(data, expr);
    GPtrArray *side = cut ? side_of(data, expr) : NULL;

    if (cut && !g_ptr_array_find_with_equal_func(side, cut, same_cut, NULL))
        g_ptr_array_add(side, (void *)cut);
    return true;
}

/* Makes the choices whose outcome is the same throughout the piece. */
static const Expr *decide(const Expr *expr, void *data)
{
    const Cutting *cutting = data;
    Scope *scope = cutting->scope;

    if (!cut_of(cutting, expr))
        return NULL;
    const GPtrArray *side = side_of(cutting, expr);
    const Expr *usual = expr_rewrite(scope->arena, expr->operands[0], decide, data);
    const Expr *otherwise = expr_rewrite(scope->arena, expr->operands[1], decide, data);
    bool is_floor = side == cutting->floors;

    if (cutting->piece == BETWEEN || (cutting->piece == ABOVE && is_floor))
        return usual;
    if (side->len == 1 && (cutting->piece == BELOW) == is_floor)
        return otherwise;
    return chosen(scope, expr->operands[2], usual, otherwise);
}

typedef struct {
    Scope *scope;
    Loop loops[HIGHEST_RANK]; /* without a variable for a dimension that has none */
} Nest;

static Block nest_from(const Nest *nest, int dimension, Block body, bool cuts);

typedef struct {
    Scope *scope;
    const Symbol *index;
    const Expr *value;
} Trip;

static const Expr *in_trip(const Expr *expr, void *data)
{
    const Trip *trip = data;

    return substituted(trip->scope, expr, 1, &trip->index, &trip->value);
}

/* `only` is the one trip that the piece can have, as at the end of a shift by 1; or NULL. */
static Block piece_of(const Nest *nest, Cutting *cutting, Loop loop, const Expr *only, Block body)
{
    Scope *scope = nest->scope;
    bool cuts = cutting->piece == BETWEEN || cutting->floors->len + cutting->ceilings->len == 1;
    int64_t span;
    bool known = constant_difference(loop.last, loop.first, &span);

    if (known && span < 0)
        return NO_STATEMENTS;
    body = block_rewritten(scope, body, decide, cutting);
    if (only)
        body = block_rewritten(scope, body, in_trip, &(Trip){scope, loop.variable, only});
    loop.body = nest_from(nest, cutting->dimension - 1, body, cuts);
    if (only)
        return block_under(scope,
                           known ? NULL : expr_binary(scope->arena, OP_GE, loop.last, loop.first),
                           loop.body);
    return block_of(scope->arena, stmt_do(scope->arena, NULL, loop));
}

static Block in_pieces(const Nest *nest, Cutting *cutting, Block body)
{
    Arena *arena = nest->scope->arena;
    const Loop whole = nest->loops[cutting->dimension];
    const Expr *floor = expr_plus(arena, whole.first, -1), *ceiling = whole.last;
    Block pieces = NO_STATEMENTS;

    for (guint i = 0; i < cutting->floors->len; i++)
        floor = expr_max(arena, floor, cutting->floors->pdata[i]);
    for (guint i = 0; i < cutting->ceilings->len; i++)
        ceiling = expr_min(arena, ceiling, cutting->ceilings->pdata[i]);
    Loop below = whole, between = whole, above = whole;
    bool one_below = same_value(floor, whole.first),
         one_above = same_value(expr_plus(arena, ceiling, 1), whole.last);

    below.last = one_below ? whole.last : expr_min(arena, floor, whole.last);
    between.first = expr_plus(arena, floor, 1);
    between.last = ceiling;
    above.first =
        one_above ? between.first : expr_max(arena, expr_plus(arena, ceiling, 1), between.first);
    cutting->piece = BELOW;
    if (cutting->floors->len > 0)
        pieces = piece_of(nest, cutting, below, one_below ? whole.first : NULL, body);
    cutting->piece = BETWEEN;
    block_append(arena, &pieces, piece_of(nest, cutting, between, NULL, body));
    cutting->piece = ABOVE;
    if (cutting->ceilings->len > 0)
        block_append(arena, &pieces,
                     piece_of(nest, cutting, above, one_above ? whole.last : NULL, body));
    return pieces;
}

static Block nest_from(const Nest *nest, int dimension, Block body, bool cuts)
{
    Scope *scope = nest->scope;

    if (dimension < 0)
        return body;
    Loop loop = nest->loops[dimension];
    Cutting cutting = {scope, dimension, arena_list(scope->scratch), arena_list(scope->scratch),
                       BETWEEN};

    if (!loop.variable)
        return nest_from(nest, dimension - 1, body, cuts);
    if (cuts)
        block_walk_exprs(body, find_cut, &cutting);
    if (cutting.floors->len + cutting.ceilings->len > 0)
        return in_pieces(nest, &cutting, body);
    loop.body = nest_from(nest, dimension - 1, body, cuts);
    return block_of(scope->arena, stmt_do(scope->arena, NULL, loop));
}

/* ---- Nests ---- */

Block sweep_nest_directed(Scope *scope, const Sweep *sweep, unsigned backward, Block body,
                          Span span)
{
    Nest nest = {.scope = scope};

    for (int i = 0; i < sweep->rank; i++) {
        if (!sweep->extents[i])
            continue;
        Rebasing rebasing = {scope, sweep_index(scope, i), NULL};

        block_walk_exprs(body, find_offset, &rebasing);
        nest.loops[i] = loop_over(&rebasing, sweep->extents[i]);
        if (rebasing.offset && !expr_is_integer(rebasing.offset, 0))
            body = block_rewritten(scope, body, rebase, &rebasing);
        if (backward >> i & 1)
            nest.loops[i] = loop_reversed(scope, nest.loops[i]);
    }
    /* An EXIT would leave only its own piece. */
    body = nest_from(&nest, sweep->rank - 1, body,
                     !backward && !block_has(body, STMT_EXIT) && !scope->dialect->whole_shifts);
    block_locate(body, span);
    return body;
}

Block sweep_nest(Scope *scope, const Sweep *sweep, Block body, Span span)
{
    return sweep_nest_directed(scope, sweep, 0, body, span);
}

const Expr *sweep_implied_do(Scope *scope, const Sweep *sweep, const GPtrArray *items, Span span)
{
    int count = (int)items->len;
    const Expr **inner = NEW_ARRAY(scope->scratch, const Expr *, count + 1);

    for (int i = 0; i < count; i++)
        inner[i] = items->pdata[i];
    for (int i = 0; i < sweep->rank; i++, count = 1) {
        Rebasing rebasing = {scope, sweep_index(scope, i), NULL};

        for (int k = 0; k < count; k++)
            expr_walk(inner[k], find_offset, &rebasing);
        for (int k = 0; k < count && rebasing.offset; k++)
            inner[k] = rebase(inner[k], &rebasing);
        Loop loop = loop_over(&rebasing, sweep->extents[i]);

        inner[0] = placed(implied_do_expr(scope, &loop, count, inner), span);
    }
    return inner[0];
}

const Expr *implied_do_expr(Scope *scope, const Loop *loop, int count, const Expr *const *items)
{
    const Expr **operands = NEW_ARRAY(scope->scratch, const Expr *, count + 3);

    operands[0] = loop->first;
    operands[1] = loop->last;
    operands[2] = loop->step;
    for (int i = 0; i < count; i++)
        operands[i + 3] = items[i];
    Expr *expr = expr_new(scope->arena, EXPR_IMPLIED_DO, (Type){0}, count + 3, operands);

    expr->symbol = loop->variable;
    return expr;
}
