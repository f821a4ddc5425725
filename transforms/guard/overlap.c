/* Overlap tests. A variable's reach is a box of subscripts; two variables are apart if the storage
 * between their boxes' corners is, or if the boxes are different rows of one matrix. */
#include "transforms/guard/overlap.h"

#include "analysis/access.h"
#include "analysis/affine.h"
#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"
#include "transforms/guard/box.h"
#include "transforms/guard/columns.h"

/* Each pair is compared at run time, and their number is the square of the arrays'. */
enum { MOST_TESTS = 1024 };

enum { LEAST_LISTED = 12, MOST_PAIRED = 40 }; /* pairs of variables */

typedef struct {
    const Symbol *variable;
    Span span;
    bool written;
    bool paired;          /* it has to be tested against another */
    const Expr **ends[2]; /* by End, then by dimension; NULL until it is measured */
} Reach;

typedef struct {
    const Reach *written, *other;
} Pair;

typedef struct {
    Arena *arena;
    Ranges *ranges;
    GArray *accesses;
    const Control *control;
    const Stmt *first_loop;
} Survey;

/* Whether a caller could have passed it. */
static bool is_visible(const Symbol *variable)
{
    const Symbol *root = symbol_root(variable);

    return (root->dummy && !root->by_value) || symbol_in_common(root) ||
           symbol_is_through_pointer(variable);
}

/* Output runs after the fast form has ended, if it is in the region at all. */
static bool matters(const Access *access)
{
    const Symbol *variable = access->variable;

    return (is_visible(variable) || variable_is_view(variable) || symbol_may_be_target(variable)) &&
           !symbol_is_bound(variable) && access->stmt->kind != STMT_IO;
}

/* The bounds of the first loop are read before anything is written. */
static bool is_read_first(const Survey *survey, const Access *access)
{
    return !access->write && access->variable->rank == 0 && access->stmt == survey->first_loop;
}

static GArray *reaches_of(const Survey *survey)
{
    GArray *reaches = arena_array(survey->arena, sizeof(Reach));

    for (guint i = 0; i < survey->accesses->len; i++) {
        const Access *access = &g_array_index(survey->accesses, Access, i);
        guint k = 0;

        if (!matters(access) || is_read_first(survey, access))
            continue;
        while (k < reaches->len && g_array_index(reaches, Reach, k).variable != access->variable)
            k++;
        if (k == reaches->len)
            g_array_append_vals(
                reaches,
                &(Reach){.variable = access->variable,
                         .span = access->expr ? access->expr->span : access->stmt->span},
                1);
        g_array_index(reaches, Reach, k).written |= access->write;
    }
    return reaches;
}

/* Those of a descriptor or of a component, unless the last is one that a dummy declares. */
static bool has_true_bounds(const Symbol *array)
{
    const Symbol *root = symbol_root(array);

    if (!array->part || symbol_is_jagged(array))
        return !array->part && symbol_has_descriptor(array);
    return !root->dummy || root->rank == 0 || symbol_has_descriptor(root) ||
           array->dimensions[array->rank - 1].upper != root->dimensions[root->rank - 1].upper;
}

/* An array in COMMON with one element stands for whatever follows it. */
static bool is_as_declared(const Symbol *array)
{
    return !array->dummy && !array->part &&
           !expr_is_integer(array->dimensions[array->rank - 1].upper, 1);
}

static Verdict measure(const Survey *survey, Reach *reach)
{
    const Symbol *variable = reach->variable;

    if (reach->ends[END_LOW] || variable->rank == 0)
        return allow();

    const Dimension *box =
        has_true_bounds(variable) ? NULL : array_box(survey->ranges, survey->control, variable);

    if (!box && (has_true_bounds(variable) || is_as_declared(variable)))
        box = variable->dimensions;
    if (!box)
        return decline(survey->arena, reach->span,
                       "%s may overlap another argument, and the elements that the loop reaches "
                       "are not known before it runs",
                       variable->name);
    for (End end = END_LOW; end <= END_HIGH; end++) {
        reach->ends[end] = NEW_ARRAY(survey->arena, const Expr *, variable->rank);
        for (int d = 0; d < variable->rank; d++)
            reach->ends[end][d] = end == END_LOW ? box[d].lower : box[d].upper;
    }
    return allow();
}

static bool is_call_of(const Expr *expr, Intrinsic intrinsic)
{
    return expr->kind == EXPR_INTRINSIC && expr->intrinsic == intrinsic && expr->count == 2;
}

/* APART takes its ends in either order, so X(MIN(P,Q)) to X(MAX(P,Q)) is X(P) to X(Q). */
static bool has_loose_ends(const Reach *reach)
{
    if (reach->variable->rank != 1)
        return false;

    const Expr *low = reach->ends[END_LOW][0], *high = reach->ends[END_HIGH][0];

    return is_call_of(low, INTRINSIC_MIN) && is_call_of(high, INTRINSIC_MAX) &&
           expr_equal(low->operands[0], high->operands[0]) &&
           expr_equal(low->operands[1], high->operands[1]);
}

static const Expr *corner(Arena *arena, const Reach *reach, End end)
{
    if (reach->variable->rank == 0)
        return expr_name(arena, reach->variable);
    if (has_loose_ends(reach))
        return expr_element(arena, reach->variable, &reach->ends[END_LOW][0]->operands[end]);
    return expr_element(arena, reach->variable, reach->ends[end]);
}

/* ---- Rows of one matrix ---- */

/* Storage that repeats every `period` elements; with no period, it occurs once. */
typedef struct {
    const Expr *first, *last, *period;
} Rows;

/* The leading dimension of a matrix that may be a block of a larger one: LDA, but not N. */
static const Expr *leading_dimension(Arena *arena, const Reach *reach)
{
    const Symbol *array = reach->variable;
    int64_t difference = 0;

    if (array->rank == 2 && array->part && !symbol_stride(array, 0) &&
        symbol_root(array) == array->part->of)
        return symbol_stride(array, 1);
    if (array->rank != 2 || array->strides || !array->dummy ||
        !expr_is_integer(array->dimensions[0].lower, 1))
        return NULL;

    const Expr *extent = array->dimensions[0].upper;

    if (extent->kind != EXPR_NAME || expr_integer_value(extent, &difference) ||
        expr_mentions(reach->ends[END_HIGH][0], extent->symbol) ||
        affine_difference(arena, extent, reach->ends[END_HIGH][1], &difference))
        return NULL;
    return extent;
}

static Rows rows_of(Arena *arena, const Reach *reach)
{
    const Symbol *variable = reach->variable;
    const Expr *period = leading_dimension(arena, reach);

    if (variable->rank == 0)
        return (Rows){expr_name(arena, variable), expr_name(arena, variable), NULL};

    const Expr *first = expr_element(arena, variable, reach->ends[END_LOW]);

    if (!period)
        return (Rows){first, expr_element(arena, variable, reach->ends[END_HIGH]), NULL};

    const Expr *foot[] = {reach->ends[END_HIGH][0], reach->ends[END_LOW][1]};

    return (Rows){first, expr_element(arena, variable, foot), period};
}

/* The stride of a vector that is only ever read as X(K + I*INCX), as a row of a matrix is. */
static const Expr *only_stride(const Survey *survey, const Reach *reach)
{
    const Access *only = NULL;
    const Expr *stride = NULL;

    if (!has_loose_ends(reach))
        return NULL;
    for (guint i = 0; i < survey->accesses->len; i++) {
        const Access *access = &g_array_index(survey->accesses, Access, i);

        if (access->variable != reach->variable || !matters(access))
            continue;
        if (!access->certain || (only && !expr_equal(only->expr, access->expr)))
            return NULL;
        only = access;
    }
    if (!only)
        return NULL;

    const Expr *rest = only->expr->operands[0];

    for (const Nesting *at = control_scope(survey->control, only->stmt); at && !stride;
         at = at->outer)
        if (at->stmt->kind == STMT_DO && expr_mentions(rest, at->stmt->loop.variable)) {
            stride = affine_slope(survey->arena, rest, at->stmt->loop.variable);
            if (!stride || !expr_is_invariant(at->stmt->loop.first, survey->control->written))
                return NULL;
            rest =
                expr_substitute(survey->arena, rest, at->stmt->loop.variable, at->stmt->loop.first);
        }
    if (!stride || stride->kind != EXPR_NAME ||
        !expr_is_invariant(rest, survey->control->written) ||
        !expr_equal(affine_simplify(survey->arena, rest), reach->ends[END_LOW][0]->operands[0]))
        return NULL;
    return stride;
}

static const Expr *rows_apart(const Survey *survey, const Reach *matrix, const Reach *other)
{
    Arena *arena = survey->arena;
    Rows a = rows_of(arena, matrix), b = rows_of(arena, other);
    const Expr *stride = only_stride(survey, other);

    if (stride)
        b = (Rows){corner(arena, other, END_LOW), corner(arena, other, END_LOW), stride};
    if (!a.period || !(other->variable->dummy || variable_is_view(other->variable)) ||
        other->variable->rank == 0 || symbol_stride(other->variable, 0) ||
        (other->variable->rank > 1 && !b.period) ||
        !type_equal(matrix->variable->type, other->variable->type))
        return NULL;

    const Expr *apart =
        expr_intrinsic(arena, INTRINSIC_ROWS_APART, LOGICAL_TYPE, 5,
                       (const Expr *[]){a.first, a.last, b.first, b.last, a.period});

    if (!b.period || expr_equal(a.period, b.period))
        return apart;
    return expr_binary(arena, OP_AND, expr_binary(arena, OP_EQ, a.period, b.period), apart);
}

static const Expr *either_rows_apart(const Survey *survey, const Reach *a, const Reach *b)
{
    const Expr *rows = rows_apart(survey, a, b);

    return rows ? rows : rows_apart(survey, b, a);
}

/* ---- The tests ---- */

static const Expr *pair_test(const Survey *survey, const Reach *a, const Reach *b)
{
    Arena *arena = survey->arena;
    const Expr *corners[] = {corner(arena, a, END_LOW), corner(arena, a, END_HIGH),
                             corner(arena, b, END_LOW), corner(arena, b, END_HIGH)};
    const Expr *apart = expr_intrinsic(arena, INTRINSIC_APART, LOGICAL_TYPE, 4, corners);
    const Expr *rows = either_rows_apart(survey, a, b);

    return rows ? expr_binary(arena, OP_OR, apart, rows) : apart;
}

/* One test of a list, with the variables that are written first. */
static const Expr *list_test(Arena *arena, const GArray *reaches)
{
    const Expr **operands = NEW_ARRAY(arena, const Expr *, reaches->len + 1);
    int count = 1;

    for (int written = 1; written >= 0; written--) {
        operands[0] = expr_integer(arena, INTEGER_TYPE, count - 1);
        for (guint i = 0; i < reaches->len; i++) {
            const Reach *reach = &g_array_index(reaches, Reach, i);

            if (reach->paired && reach->written == written)
                operands[count++] =
                    expr_intrinsic(arena, INTRINSIC_BYTE_RANGE, INTEGER_TYPE, 2,
                                   (const Expr *[]){corner(arena, reach, END_LOW),
                                                    corner(arena, reach, END_HIGH)});
        }
    }
    return expr_intrinsic(arena, INTRINSIC_ALL_APART, LOGICAL_TYPE, count, operands);
}

/* Of one variable, only two views of one part can be the same, unless a pointer leads there. */
static bool may_be_aliases(const Symbol *a, const Symbol *b)
{
    if (may_point_to(a, b) || may_point_to(b, a))
        return true;
    if (symbol_root(a) == symbol_root(b))
        return (variable_is_view(a) ? a->part->of : a) == (variable_is_view(b) ? b->part->of : b);
    return is_visible(a) && is_visible(b) && (symbol_root(a)->dummy || symbol_root(b)->dummy);
}

/* A list is shorter than many pairs, but tells neither rows of one matrix apart, nor components
 * that take turns in one array. */
static bool prefers_list(const Survey *survey, const GArray *reaches, const GArray *pairs)
{
    if (pairs->len < LEAST_LISTED)
        return false;
    for (guint i = 0; i < reaches->len; i++)
        for (guint k = 0; k < i; k++) {
            const Reach *a = &g_array_index(reaches, Reach, i);
            const Reach *b = &g_array_index(reaches, Reach, k);

            if (a->paired && b->paired && (a->written || b->written) &&
                !may_be_aliases(a->variable, b->variable) &&
                symbol_root(a->variable) == symbol_root(b->variable) &&
                symbol_root(a->variable)->rank > 0)
                return false;
        }
    for (guint i = 0; pairs->len < MOST_PAIRED && i < pairs->len; i++)
        if (either_rows_apart(survey, g_array_index(pairs, Pair, i).written,
                              g_array_index(pairs, Pair, i).other))
            return false;
    return true;
}

static bool needs_passes(const Reach *reach, const GPtrArray *found)
{
    for (End end = END_LOW; end <= END_HIGH; end++)
        for (int d = 0; d < reach->variable->rank; d++)
            if (!expr_is_invariant(reach->ends[end][d], found))
                return true;
    return false;
}

/* A pass loads what the source would only if no store changes what steers it. So those pairs move
 * ahead of the passes. Where they cannot, a store of another type is taken to leave nothing that
 * a program would steer by. */
static Verdict protect_passes(const Survey *survey, GArray *pairs, GPtrArray *first)
{
    const GPtrArray *found = variables_written(survey->arena, range_passes(survey->ranges));

    for (guint i = 0; i < pairs->len && found->len > 0;) {
        Pair pair = g_array_index(pairs, Pair, i++);
        const Symbol *other = pair.other->variable;

        if (!range_steered_by(survey->ranges, other))
            continue;
        if (!needs_passes(pair.written, found) && !needs_passes(pair.other, found)) {
            g_ptr_array_add(first, (void *)pair_test(survey, pair.written, pair.other));
            g_array_remove_index(pairs, --i);
        } else if (type_equal(pair.written->variable->type, other->type)) {
            return decline(survey->arena, pair.written->span,
                           "%s may overlap %s, which decides the elements that the loop reaches",
                           pair.written->variable->name, other->name);
        }
    }
    return allow();
}

Overlap overlap_tests(Region *region)
{
    Arena *arena = region->arena;
    const Control *control = control_of(arena, region->body);
    Survey survey = {arena, ranges_new(control, region->unit), control->accesses, control,
                     block_find(region->body, stmt_is_loop)};
    GArray *reaches = reaches_of(&survey), *pairs = arena_array(arena, sizeof(Pair));
    Overlap overlap = {.verdict = allow(), .first = arena_list(arena), .tests = arena_list(arena)};

    columns_test(region, survey.ranges, control, overlap.tests);
    for (guint i = 0; i < reaches->len; i++)
        for (guint k = 0; k < reaches->len; k++) {
            Reach *a = &g_array_index(reaches, Reach, i), *b = &g_array_index(reaches, Reach, k);

            if (!a->written || (b->written && k <= i) || !may_be_aliases(a->variable, b->variable))
                continue;
            if (pairs->len >= MOST_TESTS)
                return (Overlap){
                    .verdict =
                        decline(arena, a->span,
                                "more than %d pairs of its arrays may overlap, too many to test",
                                MOST_TESTS),
                    .tests = overlap.tests};
            if (!(overlap.verdict = measure(&survey, a)).allowed ||
                !(overlap.verdict = measure(&survey, b)).allowed)
                return overlap;
            a->paired = b->paired = true;
            g_array_append_vals(pairs, &(Pair){a, b}, 1);
        }
    overlap.comparisons = overlap.tests->len + pairs->len;
    overlap.verdict = protect_passes(&survey, pairs, overlap.first);
    if (prefers_list(&survey, reaches, pairs))
        g_ptr_array_add(overlap.tests, (void *)list_test(arena, reaches));
    else
        for (guint i = 0; i < pairs->len; i++)
            g_ptr_array_add(overlap.tests,
                            (void *)pair_test(&survey, g_array_index(pairs, Pair, i).written,
                                              g_array_index(pairs, Pair, i).other));
    overlap.passes = range_passes(survey.ranges);
    return overlap;
}
