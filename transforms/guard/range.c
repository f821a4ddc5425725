/* Symbolic interval analysis. A DO variable is replaced by one of its bounds, innermost loop first,
 * so that J - I stays exact in a triangle. Another scalar spans all that is assigned to it. */
#include "transforms/guard/range.h"

#include "analysis/access.h"
#include "analysis/affine.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/walk.h"

/* Nested MINs and products double the work at each level. */
enum { MOST_STEPS = 2000 };

typedef struct {
    const Expr *term;
    const Nesting *scope;
    const Symbol *ends[2];
} Pass;

struct Ranges {
    Arena *arena;
    const Control *control;
    Unit *unit;
    GPtrArray *pending; /* the scalars whose ranges are being worked out */
    GArray *passes;
    GHashTable *incoming; /* a scalar to whether the block may read the value that it had before */
    Block code;
    int steps;
};

static const Expr *bound(Ranges *ranges, const Nesting *scope, const Expr *expr, End end);

Ranges *ranges_new(const Control *control, Unit *unit)
{
    Arena *arena = control->arena;
    Ranges *ranges = NEW(arena, Ranges);

    *ranges = (Ranges){.arena = arena,
                       .control = control,
                       .unit = unit,
                       .pending = arena_list(arena),
                       .passes = arena_array(arena, sizeof(Pass)),
                       .incoming = arena_map(arena)};
    return ranges;
}

Block range_passes(const Ranges *ranges)
{
    return ranges->code;
}

bool range_is_outermost(const Expr *expr, End end)
{
    return expr->kind == EXPR_INTRINSIC &&
           expr->intrinsic == (end == END_LOW ? INTRINSIC_MIN : INTRINSIC_MAX);
}

/* Whether `a` lies at least as far towards `end` as `b`. */
static bool covers(Arena *arena, const Expr *a, const Expr *b, End end)
{
    int64_t difference = 0;

    if (affine_difference(arena, a, b, &difference))
        return end == END_LOW ? difference <= 0 : difference >= 0;
    for (int i = 0; range_is_outermost(a, end) && i < a->count; i++)
        if (covers(arena, a->operands[i], b, end))
            return true;
    return false;
}

const Expr *range_outermost(Arena *arena, const Expr *a, const Expr *b, End end)
{
    if (!a || !b)
        return NULL;
    if (range_is_outermost(b, end)) {
        for (int i = 0; i < b->count; i++)
            a = range_outermost(arena, a, b->operands[i], end);
        return a;
    }
    if (covers(arena, a, b, end))
        return a;
    for (int i = 0; range_is_outermost(a, end) && i < a->count; i++)
        if (covers(arena, b, a->operands[i], end)) {
            for (int k = 0; k < a->count; k++)
                b = range_outermost(arena, b, a->operands[k], end);
            return b;
        }
    if (covers(arena, b, a, end))
        return b;
    return (end == END_LOW ? expr_min : expr_max)(arena, a, b);
}

static bool contains(const Expr *expr, const Expr *part)
{
    for (int i = 0; i < expr->count; i++)
        if (contains(expr->operands[i], part))
            return true;
    return expr_equal(expr, part);
}

/* An element or a quotient may fault, unless an outermost loop evaluates it in any case. */
static bool is_safe(const Ranges *ranges, const Expr *expr)
{
    Block block = ranges->control->block;
    int64_t divisor = 0;
    bool safe =
        expr->kind != EXPR_ELEMENT && expr->type.base == TYPE_INTEGER &&
        (!expr_divides(expr) || (expr_integer_value(expr->operands[1], &divisor) && divisor > 0));

    for (int i = 0; safe && i < expr->count; i++)
        safe = is_safe(ranges, expr->operands[i]);
    for (int i = 0; !safe && i < block.count; i++) {
        const Loop *loop = &block.items[i]->loop;

        safe = block.items[i]->kind == STMT_DO &&
               (contains(loop->first, expr) || contains(loop->last, expr));
    }
    return safe;
}

static bool is_fixed(const Ranges *ranges, const Expr *expr)
{
    return expr_is_invariant(expr, ranges->control->written) && is_safe(ranges, expr);
}

/* ---- DO variables ---- */

/* `expr` with the loop's variable at `limit`, one of its bounds. */
static const Expr *at_limit(Ranges *ranges, const Nesting *scope, const Expr *expr,
                            const Expr *limit, End end)
{
    const Symbol *variable = scope->stmt->loop.variable;
    const Expr *moved = expr_substitute(ranges->arena, expr, variable, limit);

    if (control_can_replay(ranges->control, scope->outer, limit))
        return bound(ranges, scope->outer, moved, end);

    /* The limit reads what may have changed since: it must not cancel against `expr`. */
    const Expr *result = NULL;

    for (End side = END_LOW; side <= END_HIGH; side++) {
        const Expr *far = bound(ranges, scope->outer, limit, side);

        if (!far)
            return NULL;
        moved = expr_substitute(ranges->arena, expr, variable, far);
        far = bound(ranges, scope->outer, moved, end);
        result = side == END_LOW ? far : range_outermost(ranges->arena, result, far, end);
    }
    return result;
}

static const Expr *over_loop(Ranges *ranges, const Nesting *scope, const Expr *expr,
                             const Expr *slope, End end)
{
    const Loop *loop = &scope->stmt->loop;
    int64_t growth = 0, step = 0;

    if (expr_integer_value(slope, &growth) && expr_integer_value(loop->step, &step)) {
        bool rises = (growth > 0) == (step > 0);

        return at_limit(ranges, scope, expr, rises == (end == END_HIGH) ? loop->last : loop->first,
                        end);
    }

    const Expr *at_first = at_limit(ranges, scope, expr, loop->first, end);

    return range_outermost(ranges->arena, at_first, at_limit(ranges, scope, expr, loop->last, end),
                           end);
}

/* ---- Other scalars ---- */

/* Whether a condition between `scope` and the loop around it lets just one of its trips through,
 * as I .EQ. 1 does. */
static bool picks_one_trip(const Ranges *ranges, const Nesting *scope, const Nesting *loop)
{
    const Symbol *variable = loop->stmt->loop.variable;

    for (; scope != loop; scope = scope->outer) {
        const Expr *test =
            scope->stmt->kind == STMT_IF ? expr_bare(scope->stmt->branch.condition) : NULL;

        if (!test || test->kind != EXPR_BINARY || test->op != (scope->block == 0 ? OP_EQ : OP_NE) ||
            test->operands[0]->type.base != TYPE_INTEGER ||
            !control_can_replay(ranges->control, loop, test))
            continue;

        const Expr *gap =
            expr_binary(ranges->arena, OP_SUBTRACT, test->operands[0], test->operands[1]);
        const Expr *slope = affine_slope(ranges->arena, gap, variable);
        int64_t growth = 0;

        if (slope && expr_integer_value(slope, &growth) && growth != 0)
            return true;
    }
    return false;
}

/* A bound on how often `stmt` runs while `counter` is not set afresh. */
static const Expr *times_run(Ranges *ranges, const Stmt *stmt, const Symbol *counter)
{
    Arena *arena = ranges->arena;
    const Expr *times = expr_integer(arena, counter->type, 1);

    for (const Nesting *scope = control_scope(ranges->control, stmt); scope; scope = scope->outer) {
        if (scope->stmt->kind != STMT_DO && scope->stmt->kind != STMT_WHILE)
            continue;
        if (!read_before_written(*stmt_block(scope->stmt, 0), counter))
            break;
        if (scope->stmt->kind == STMT_DO &&
            picks_one_trip(ranges, control_scope(ranges->control, stmt), scope))
            continue;
        if (scope->stmt->kind == STMT_WHILE ||
            !is_safe(ranges, loop_trips(arena, &scope->stmt->loop)))
            return NULL;

        const Expr *trips =
            bound(ranges, scope->outer, loop_trips(arena, &scope->stmt->loop), END_HIGH);

        if (!trips)
            return NULL;
        trips = expr_max(arena, trips, expr_integer(arena, trips->type, 0));
        if (!expr_is_integer(times, 1))
            trips = expr_convert(arena, LONG_TYPE, trips);
        times = expr_binary(arena, OP_MULTIPLY, times, trips);
    }
    return times;
}

/* How far all runs of `counter = counter + ...` can move it towards `end`. */
static const Expr *drift(Ranges *ranges, const Stmt *stmt, const Symbol *counter, End end)
{
    Arena *arena = ranges->arena;
    const Expr *zero = expr_integer(arena, counter->type, 0);
    const Expr *step = expr_substitute(arena, stmt->assign.value, counter, zero);
    const Expr *most = range_outermost(
        arena, bound(ranges, control_scope(ranges->control, stmt), step, end), zero, end);

    if (!most || expr_is_integer(most, 0))
        return most;

    const Expr *times = times_run(ranges, stmt, counter);

    return times ? expr_binary(arena, OP_MULTIPLY, times, most) : NULL;
}

static bool is_incoming(const Ranges *ranges, const Symbol *scalar)
{
    if (!g_hash_table_contains(ranges->incoming, scalar))
        g_hash_table_insert(ranges->incoming, (void *)scalar,
                            GINT_TO_POINTER(read_before_written(ranges->control->block, scalar)));
    return g_hash_table_lookup(ranges->incoming, scalar);
}

static const Expr *over_assignments(Ranges *ranges, const Expr *name, End end)
{
    Arena *arena = ranges->arena;
    const Symbol *scalar = name->symbol;
    const Expr *start = is_incoming(ranges, scalar) ? name : NULL;
    const Expr *moved = expr_integer(arena, scalar->type, 0);

    for (guint i = 0; i < ranges->control->accesses->len; i++) {
        const Access *access = &g_array_index(ranges->control->accesses, Access, i);
        const Stmt *stmt = access->stmt;

        if (!access->write || !variables_overlap(access->variable, scalar))
            continue;
        if (stmt->kind != STMT_ASSIGN || access->variable != scalar || !access->certain)
            return NULL;

        const Expr *slope = affine_slope(arena, stmt->assign.value, scalar);
        bool steps = slope && expr_is_integer(slope, 1);
        const Expr *far =
            steps ? drift(ranges, stmt, scalar, end)
                  : bound(ranges, control_scope(ranges->control, stmt), stmt->assign.value, end);

        if (!far)
            return NULL;
        if (steps)
            moved = expr_binary(arena, OP_ADD, moved, far);
        else
            start = start ? range_outermost(arena, start, far, end) : far;
    }
    return start ? expr_binary(arena, OP_ADD, start, moved) : NULL;
}

static const Expr *of_scalar(Ranges *ranges, const Expr *name, End end)
{
    if (list_has(ranges->pending, name->symbol))
        return NULL;
    g_ptr_array_add(ranges->pending, (void *)name->symbol);

    const Expr *far = over_assignments(ranges, name, end);

    g_ptr_array_remove(ranges->pending, (void *)name->symbol);
    return far;
}

/* ---- Terms that are not linear ---- */

static const Expr *of_product(Ranges *ranges, const Nesting *scope, const Expr *product, End end)
{
    const Expr *result = NULL;

    for (int corner = 0; corner < 4; corner++) {
        const Expr *a = bound(ranges, scope, product->operands[0], corner % 2);
        const Expr *b = bound(ranges, scope, product->operands[1], corner / 2);

        if (!a || !b)
            return NULL;
        a = expr_binary(ranges->arena, OP_MULTIPLY, a, b);
        result = result ? range_outermost(ranges->arena, result, a, end) : a;
    }
    return result;
}

static const Expr *of_extremum(Ranges *ranges, const Nesting *scope, const Expr *call, End end)
{
    End own = call->intrinsic == INTRINSIC_MIN ? END_LOW : END_HIGH;
    const Expr *result = NULL;

    for (int i = 0; i < call->count; i++) {
        const Expr *far = bound(ranges, scope, call->operands[i], end);

        if (!far && own == end)
            return NULL;
        if (far)
            result = result ? range_outermost(ranges->arena, result, far, own) : far;
    }
    return result;
}

/* A remainder is smaller than the divisor, and has the sign of one operand. */
static const Expr *of_remainder(Ranges *ranges, const Nesting *scope, const Expr *call, End end)
{
    Arena *arena = ranges->arena;
    const Expr *divisor = call->operands[1], *zero = expr_integer(arena, call->type, 0);

    if (!is_fixed(ranges, divisor))
        return NULL;
    if (call->intrinsic == INTRINSIC_MODULO)
        return range_outermost(arena, expr_plus(arena, divisor, end == END_LOW ? 1 : -1), zero,
                               end);

    const Expr *size =
        expr_plus(arena, expr_intrinsic(arena, INTRINSIC_ABS, call->type, 1, &divisor), -1);

    if (end == END_HIGH)
        return size;

    const Expr *least =
        range_outermost(arena, bound(ranges, scope, call->operands[0], end), zero, end);
    const Expr *negative = expr_unary(arena, OP_NEGATE, size);

    return !least ? negative : expr_is_integer(least, 0) ? least : expr_max(arena, least, negative);
}

/* Only one arm of a MERGE is evaluated, so no pass may read either on its own. */
static const Expr *of_choice(const Ranges *ranges, const Nesting *scope, const Expr *call, End end)
{
    Ranges formulas = *ranges;

    formulas.unit = NULL;

    const Expr *chosen = bound(&formulas, scope, call->operands[0], end);

    return range_outermost(ranges->arena, chosen, bound(&formulas, scope, call->operands[1], end),
                           end);
}

static const Expr *of_intrinsic(Ranges *ranges, const Nesting *scope, const Expr *call, End end)
{
    int64_t mask = 0;

    switch (call->intrinsic) {
    case INTRINSIC_MIN:
    case INTRINSIC_MAX:
        return of_extremum(ranges, scope, call, end);
    case INTRINSIC_MOD:
    case INTRINSIC_MODULO:
        return of_remainder(ranges, scope, call, end);
    case INTRINSIC_MERGE:
        return of_choice(ranges, scope, call, end);
    case INTRINSIC_IAND:
        if (!expr_integer_value(call->operands[1], &mask) || mask < 0)
            return NULL;
        return expr_integer(ranges->arena, call->type, end == END_LOW ? 0 : mask);
    default:
        return NULL;
    }
}

static const Expr *by_formula(Ranges *ranges, const Nesting *scope, const Expr *term, End end)
{
    int64_t divisor = 0;

    if (term->kind == EXPR_NAME)
        return of_scalar(ranges, term, end);
    if (term->kind == EXPR_INTRINSIC)
        return of_intrinsic(ranges, scope, term, end);
    if (term->kind == EXPR_CONVERT && term->operands[0]->type.base == TYPE_INTEGER &&
        term->operands[0]->type.kind <= term->type.kind)
        return bound(ranges, scope, term->operands[0], end);
    if (term->kind != EXPR_BINARY)
        return NULL;
    if (term->op == OP_MULTIPLY)
        return of_product(ranges, scope, term, end);
    if (term->op != OP_DIVIDE || !expr_integer_value(term->operands[1], &divisor) || divisor <= 0)
        return NULL;

    const Expr *far = bound(ranges, scope, term->operands[0], end);

    return far ? expr_binary(ranges->arena, OP_DIVIDE, far, term->operands[1]) : NULL;
}

/* Both ends start at 1, as most indices do: a wider range is still a bound. */
static const Expr *by_pass(Ranges *ranges, const Nesting *scope, const Expr *term, End end)
{
    Arena *arena = ranges->arena;
    Pass pass = {.term = term, .scope = scope};
    Block code = NO_STATEMENTS, body = NO_STATEMENTS;

    for (guint i = 0; i < ranges->passes->len; i++) {
        const Pass *made = &g_array_index(ranges->passes, Pass, i);

        if (made->scope == scope && expr_equal(made->term, term))
            return expr_name(arena, made->ends[end]);
    }
    if (!ranges->unit || !control_can_replay(ranges->control, scope, term))
        return NULL;
    for (End side = END_LOW; side <= END_HIGH; side++) {
        const char *stem = arena_printf(arena, "%s_%s", side == END_LOW ? "LEAST" : "GREATEST",
                                        term->kind == EXPR_ELEMENT ? term->symbol->name : "INDEX");
        const Symbol *far = pass.ends[side] = unit_temporary(arena, ranges->unit, stem, term->type);

        block_add(arena, &code, stmt_set(arena, NULL, far, expr_integer(arena, term->type, 1)));
        block_add(
            arena, &body,
            stmt_set(arena, NULL, far, range_outermost(arena, expr_name(arena, far), term, side)));
    }
    if (!control_replay(ranges->control, scope, &body))
        return NULL;
    block_append(arena, &ranges->code, code);
    block_append(arena, &ranges->code, body);
    g_array_append_val(ranges->passes, pass);
    return expr_name(arena, pass.ends[end]);
}

/* ---- Sums ---- */

/* Each term that is not a DO variable is bounded alone, and at the place that evaluates it, since
 * a loop's limit need not be a value that its variable takes. */
static const Expr *by_terms(Ranges *ranges, const Nesting *scope, Affine form, Type type, End end)
{
    Arena *arena = ranges->arena;
    AffineTerm *plain = NEW_ARRAY(arena, AffineTerm, form.count);
    Affine rest = {.constant = form.constant, .terms = plain};
    const Expr *sum = expr_integer(arena, type, 0);

    for (int i = 0; i < form.count; i++) {
        const Expr *term = form.terms[i].term, *far = NULL;
        End side = form.terms[i].factor > 0 ? end : other_end(end);

        if (term->kind == EXPR_NAME && control_can_replay(ranges->control, scope, term)) {
            plain[rest.count++] = form.terms[i];
            continue;
        }
        if (is_fixed(ranges, term))
            far = term;
        if (!far && !(far = by_formula(ranges, scope, term, side)) &&
            !(far = by_pass(ranges, scope, term, side)))
            return NULL;
        sum = expr_binary(
            arena, OP_ADD, sum,
            expr_binary(arena, OP_MULTIPLY, expr_integer(arena, type, form.terms[i].factor), far));
    }

    const Expr *linear = bound(ranges, scope, affine_expr(arena, rest, type), end);

    return linear ? affine_simplify(arena, expr_binary(arena, OP_ADD, sum, linear)) : NULL;
}

static const Expr *bound(Ranges *ranges, const Nesting *scope, const Expr *expr, End end)
{
    Arena *arena = ranges->arena;

    if (++ranges->steps > MOST_STEPS)
        return NULL;
    if (is_fixed(ranges, expr))
        return affine_simplify(arena, expr);
    if (control_can_replay(ranges->control, scope, expr) && is_safe(ranges, expr)) {
        const Nesting *at = scope;

        while (at && !(at->stmt->kind == STMT_DO && expr_mentions(expr, at->stmt->loop.variable)))
            at = at->outer;

        const Expr *slope = at ? affine_slope(arena, expr, at->stmt->loop.variable) : NULL;

        if (slope)
            return over_loop(ranges, at, expr, slope, end);

        /* The terms of a packed triangle's J*(J-1)/2 - N*J, bounded apart, would be far too wide.
         */
        const Expr *whole =
            at && expr_has(expr, EXPR_CONVERT) ? by_pass(ranges, at, expr, end) : NULL;

        if (whole)
            return whole;
    }
    return by_terms(ranges, scope, affine_of(arena, expr), expr->type, end);
}

const Expr *range_end(Ranges *ranges, const Stmt *stmt, const Expr *expr, End end)
{
    ranges->steps = 0;

    const Expr *far = bound(ranges, control_scope(ranges->control, stmt), expr, end);

    return far ? affine_simplify(ranges->arena, far) : NULL;
}

/* ---- What the passes rely on ---- */

typedef struct {
    Arena *arena;
    const Symbol *variable;
    const Stmt *stmt;
    bool found;
} Steering;

/* Whether the IF or the DO loop holds an element that it does not load in any case. */
static bool guards_a_load(Arena *arena, const Stmt *stmt)
{
    const GArray *accesses = accesses_of(arena, *stmt_block(stmt, 0));

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (access->variable->rank > 0 && !(stmt->kind == STMT_IF && access->expr &&
                                            contains(stmt->branch.condition, access->expr)))
            return true;
    }
    return false;
}

static bool steers_expr(const Expr *expr, void *data)
{
    Steering *steering = data;
    bool divides = expr_divides(expr) && expr->type.base == TYPE_INTEGER;

    for (int i = 0; i < expr->count; i++)
        steering->found |= (expr->kind == EXPR_ELEMENT || (divides && i == 1)) &&
                           expr_mentions(expr->operands[i], steering->variable);
    steering->found |= expr_is_reference(expr) && expr->symbol == steering->variable &&
                       steering->stmt->kind != STMT_ASSIGN &&
                       guards_a_load(steering->arena, steering->stmt);
    return true;
}

static bool steers_stmt(Stmt *stmt, void *data)
{
    ((Steering *)data)->stmt = stmt;
    stmt_walk_exprs(stmt, steers_expr, data);
    return true;
}

bool range_steered_by(const Ranges *ranges, const Symbol *variable)
{
    g_autoptr(Arena) scratch = arena_new();
    Steering steering = {.arena = scratch, .variable = variable};

    block_walk(ranges->code, steers_stmt, &steering);
    return steering.found;
}
