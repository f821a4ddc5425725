/* Index-set splitting: the range is cut where a condition on the DO variable turns, where two
 * subscripts cross, or around the one trip that stores an element which the others read.
 *
 *     DO I = 1, N                   DO I = 1, MIN(N, (N + 1)/2)
 *       A(I) = A(N+1-I)      =>       A(I) = A(N+1-I)
 *                                   DO I = MAX(1, (N + 1)/2 + 1), N
 *                                     A(I) = A(N+1-I) */
#include "analysis/affine.h"
#include "analysis/dependence.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

enum { NEAR_END = 4 }; /* trips */

typedef struct {
    const Region *region;
    Arena *arena;
    const Stmt *loop;
    const GPtrArray *changes;
    const Expr *low, *high; /* the least and greatest values of the DO variable */
    const Expr *point;      /* the values below it go apart from the rest; NULL until found */
    bool alone;             /* and the point itself from those above */
    bool unbounded;         /* it may be as large as an INTEGER gets, and then one more */
    const Expr *ring;       /* a MOD that the region is to test for wrapping once; or NULL */
} Cut;

static Cut cut_new(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    const Loop *control = &loop->loop;
    bool up = expr_is_integer(control->step, 1);

    return (Cut){.region = region,
                 .arena = arena,
                 .loop = loop,
                 .changes = loop_changes(arena, loop),
                 .low = up ? control->first : control->last,
                 .high = up ? control->last : control->first};
}

/* The value of the DO variable at which `a` equals `b`, if their difference moves by 1 or -1 (the
 * `slope`) in a trip; else NULL. */
static const Expr *meeting_point(const Cut *cut, const Expr *a, const Expr *b, int64_t *slope)
{
    Arena *arena = cut->arena;
    const Symbol *variable = cut->loop->loop.variable;

    if (a->type.base != TYPE_INTEGER || b->type.base != TYPE_INTEGER)
        return NULL;

    const Expr *gap = expr_binary(arena, OP_SUBTRACT, a, b);

    if (!expr_integer_value(affine_slope(arena, gap, variable), slope) || ABS(*slope) != 1 ||
        !type_equal(gap->type, variable->type))
        return NULL;

    const Expr *point =
        integer_binary(arena, OP_MULTIPLY,
                       expr_substitute(arena, gap, variable, expr_integer(arena, gap->type, 0)),
                       expr_integer(arena, gap->type, -*slope));

    return expr_is_invariant(point, cut->changes) && expr_is_harmless(point) ? point : NULL;
}

static bool holds(Arena *arena, Operator op, const Expr *a, const Expr *b)
{
    const Expr *test = integer_binary(arena, op, a, b);

    return test->kind == EXPR_LOGICAL && test->logical;
}

static bool is_intrinsic_of_two(const Expr *expr, Intrinsic one, Intrinsic other)
{
    return expr->kind == EXPR_INTRINSIC && expr->count == 2 &&
           (expr->intrinsic == one || expr->intrinsic == other);
}

/* That X in MOD(X, N), which rises with the DO variable, stays at 0 or above (`wrapped` is false),
 * or below 2*N (it is true). */
static const Expr *wrap_test(const Cut *cut, const Expr *mod, bool wrapped)
{
    Arena *arena = cut->arena;
    const Expr *n = mod->operands[1];
    const Expr *end = expr_substitute(arena, mod->operands[0], cut->loop->loop.variable,
                                      wrapped ? cut->high : cut->low);

    if (expr_mentions(n, cut->loop->loop.variable))
        return expr_logical(arena, false);
    return wrapped ? integer_binary(arena, OP_LT, integer_binary(arena, OP_SUBTRACT, end, n), n)
                   : integer_binary(arena, OP_GE, end, expr_integer(arena, n->type, 0));
}

static bool wraps_once(const Cut *cut, const Expr *mod, bool wrapped)
{
    const Expr *test = wrap_test(cut, mod, wrapped);

    return expr_equal(mod, cut->ring) || (test->kind == EXPR_LOGICAL && test->logical);
}

static const Expr *ring_test(const Cut *cut, const Expr *mod)
{
    return expr_binary(cut->arena, OP_AND, wrap_test(cut, mod, false), wrap_test(cut, mod, true));
}

/* ---- Finding the cut ---- */

static bool is_near(Arena *arena, const Expr *a, const Expr *b)
{
    int64_t difference = 0;

    return affine_difference(arena, a, b, &difference) && ABS(difference) <= NEAR_END;
}

/* Whether the loop goes once round a ring from a start that is not known, as a cyclic shift does.
 */
static bool goes_round(const Cut *cut, const Expr *mod)
{
    const Expr *test = ring_test(cut, mod);

    return mod->intrinsic == INTRINSIC_MOD && test->kind != EXPR_LOGICAL &&
           is_near(cut->arena, expr_binary(cut->arena, OP_SUBTRACT, cut->high, cut->low),
                   mod->operands[1]) &&
           region_can_test(cut->region, test);
}

static bool cut_at_turn(const Expr *expr, void *data)
{
    Cut *cut = data;
    Arena *arena = cut->arena;
    bool compares = expr->kind == EXPR_BINARY && operator_compares(expr->op);
    bool clamps = is_intrinsic_of_two(expr, INTRINSIC_MIN, INTRINSIC_MAX);
    bool wraps = is_intrinsic_of_two(expr, INTRINSIC_MOD, INTRINSIC_MODULO);
    int64_t slope = 0;
    const Expr *point = !cut->point && (compares || clamps || wraps)
                            ? meeting_point(cut, expr->operands[0], expr->operands[1], &slope)
                            : NULL;

    if (!point)
        return !cut->point;
    if (compares) {
        /* Whether the point itself goes with the values below it. */
        bool lower = (expr->op == OP_LE || expr->op == OP_GT) == (slope > 0);

        cut->alone = expr->op == OP_EQ || expr->op == OP_NE;
        cut->point = expr_plus(arena, point, !cut->alone && lower);
    } else if (clamps) {
        cut->point = expr_plus(arena, point, is_near(arena, point, cut->high));
    } else if (slope > 0 && ((is_near(arena, point, cut->high) && wraps_once(cut, expr, false)) ||
                             (is_near(arena, point, cut->low) && wraps_once(cut, expr, true)))) {
        cut->point = point;
    } else if (slope > 0 && goes_round(cut, expr)) {
        cut->point = point;
        cut->ring = expr;
    }
    cut->unbounded =
        !wraps && !is_near(arena, point, cut->low) && !is_near(arena, point, cut->high);
    return !cut->point;
}

static bool cut_in_statement(Stmt *stmt, void *data)
{
    if (stmt->kind != STMT_DO)
        stmt_walk_exprs(stmt, cut_at_turn, data);
    return true;
}

static void cut_between(Cut *cut, const Expr *a, const Expr *b)
{
    Arena *arena = cut->arena;
    const Symbol *variable = cut->loop->loop.variable;
    const Expr *zero = expr_integer(arena, variable->type, 0);
    int64_t slope = 0, other = 0;

    if (!expr_integer_value(affine_slope(arena, a, variable), &slope) ||
        !expr_integer_value(affine_slope(arena, b, variable), &other))
        return;
    cut->alone = slope == 0 || other == 0;
    if (cut->alone) {
        cut->point = meeting_point(cut, a, b, &slope);
    } else if (slope == -other) {
        const Expr *twice =
            meeting_point(cut, a, expr_substitute(arena, b, variable, zero), &slope);

        if (twice)
            cut->point = expr_plus(
                arena, expr_binary(arena, OP_DIVIDE, twice, expr_integer(arena, zero->type, 2)), 1);
    }
}

static void cut_dependence(const Region *region, Cut *cut)
{
    const GPtrArray *edges = dependences_of(region, cut->loop, DEPS_ARRAYS)->edges;

    cut->unbounded = false;
    for (guint i = 0; i < edges->len && !cut->point; i++) {
        const Dependence *dep = edges->pdata[i];
        const Expr *a = dep->source->expr, *b = dep->sink->expr;

        if (!a || !b || a->kind != EXPR_ELEMENT || b->kind != EXPR_ELEMENT ||
            a->symbol != b->symbol || !dep_carried_by(dep, cut->loop))
            continue;
        for (int j = 0; j < a->count && !cut->point; j++)
            cut_between(cut, a->operands[j], b->operands[j]);
    }
}

static Cut find_cut(const Region *region, const Stmt *loop, bool dependences)
{
    Cut cut = cut_new(region, loop);

    block_walk(loop->loop.body, cut_in_statement, &cut);
    if (!cut.point && dependences)
        cut_dependence(region, &cut);
    return cut;
}

static Verdict check_cut(const Region *region, const Stmt *loop, bool dependences)
{
    Verdict verdict = loop_check_unit_step(region, loop);

    if (verdict.allowed && !find_cut(region, loop, dependences).point)
        return decline(region->arena, loop->span, "nothing turns at one value of %s",
                       loop->loop.variable->name);
    return verdict;
}

Verdict split_check(const Region *region, const Stmt *loop)
{
    return check_cut(region, loop, true);
}

Verdict split_conditions_check(const Region *region, const Stmt *loop)
{
    return check_cut(region, loop, false);
}

Verdict split_at_check(const Region *region, const Stmt *loop, int point)
{
    if (point == INT_MIN)
        return decline(region->arena, loop->span, "no value lies below %d", point);
    return loop_check_unit_step(region, loop);
}

/* ---- The pieces ---- */

typedef struct {
    const Cut *cut;
    bool above;
} Side;

/* Whether `a op b` holds throughout the side. */
static bool always(const Side *side, Operator op, const Expr *a, const Expr *b)
{
    const Cut *cut = side->cut;
    int64_t slope = 0, nearest = 0, near_holds = 0, far_holds = 0;
    const Expr *meeting = meeting_point(cut, a, b, &slope);

    if (!meeting || !affine_difference(cut->arena, cut->point, meeting, &nearest))
        return false;
    nearest = slope * (nearest + (side->above ? cut->alone : -1));

    /* From `nearest`, a - b runs off in this direction. */
    int64_t direction = side->above ? slope : -slope;

    integer_operation(op, nearest, 0, &near_holds);
    integer_operation(op, direction, 0, &far_holds);
    return near_holds && far_holds && nearest * direction >= 0;
}

static const Expr *settle(const Expr *expr, void *data)
{
    const Side *side = data;
    Arena *arena = side->cut->arena;
    const Expr *made = expr_rewrite_operands(arena, expr, settle, data);

    if (made->count != 2 || made->kind == EXPR_ELEMENT ||
        made->operands[0]->type.base != TYPE_INTEGER)
        return made;

    const Expr *a = made->operands[0], *b = made->operands[1];

    if (made->kind == EXPR_BINARY && operator_compares(made->op)) {
        if (always(side, made->op, a, b))
            return expr_logical(arena, true);
        if (always(side, expr_unary(arena, OP_NOT, made)->op, a, b))
            return expr_logical(arena, false);
    } else if (is_intrinsic_of_two(made, INTRINSIC_MIN, INTRINSIC_MAX)) {
        if (always(side, OP_LE, a, b) || always(side, OP_GE, a, b))
            return always(side, OP_LE, a, b) == (made->intrinsic == INTRINSIC_MIN) ? a : b;
    } else if (is_intrinsic_of_two(made, INTRINSIC_MOD, INTRINSIC_MODULO)) {
        if (!side->above && always(side, OP_LT, a, b) && wraps_once(side->cut, made, false))
            return a;
        if (side->above && always(side, OP_GE, a, b) && wraps_once(side->cut, made, true))
            return integer_binary(arena, OP_SUBTRACT, a, b);
    }
    return made != expr && made->kind == EXPR_BINARY ? expr_binary(arena, made->op, a, b) : made;
}

static Block one_trip(const Cut *cut, const Expr *value)
{
    Arena *arena = cut->arena;
    const Expr *within = expr_binary(arena, OP_AND, integer_binary(arena, OP_GE, value, cut->low),
                                     integer_binary(arena, OP_LE, value, cut->high));

    return block_if(arena, cut->loop, within, loop_trip(arena, &cut->loop->loop, value),
                    NO_STATEMENTS);
}

static Block piece(const Cut *cut, bool above)
{
    Arena *arena = cut->arena;
    const Stmt *loop = cut->loop;
    const Expr *edge = expr_plus(arena, cut->point, above ? cut->alone : -1);
    const Expr *end = above ? cut->high : cut->low;

    if (holds(arena, above ? OP_GT : OP_LT, edge, end))
        return NO_STATEMENTS;
    if (holds(arena, OP_EQ, edge, end))
        return one_trip(cut, end);
    if (above && cut->unbounded)
        edge = expr_plus(arena, expr_min(arena, cut->high, expr_plus(arena, edge, -1)), 1);

    const Expr *low = above ? expr_max(arena, cut->low, edge) : cut->low;
    const Expr *high = above ? cut->high : expr_min(arena, cut->high, edge);
    bool up = expr_is_integer(loop->loop.step, 1);
    Block body =
        block_folded(arena, block_copy(arena, loop->loop.body, settle, &(Side){cut, above}));

    return body.count == 0 ? body
                           : block_of(arena, loop_with_range(arena, loop, up ? low : high,
                                                             up ? high : low, body));
}

static void split(Region *region, Stmt *loop, const Cut *cut)
{
    Arena *arena = region->arena;
    bool up = expr_is_integer(loop->loop.step, 1);
    Block result = piece(cut, !up);

    if (cut->ring)
        region_assume(region, ring_test(cut, cut->ring));
    if (cut->alone)
        block_append(arena, &result, one_trip(cut, cut->point));
    block_append(arena, &result, piece(cut, up));
    loop_add_final_value(region, loop, &result);
    region_replace(region, loop, result, "split");
}

void split_apply(Region *region, Stmt *loop)
{
    Cut cut = find_cut(region, loop, true);

    split(region, loop, &cut);
}

void split_at_apply(Region *region, Stmt *loop, int point)
{
    Cut cut = cut_new(region, loop);

    cut.point = expr_integer(region->arena, loop->loop.variable->type, point);
    split(region, loop, &cut);
}
