/* Run-time tests that remove dependences. Each is a guess, which is kept only if the analysis then
 * finds the gain: when a test fails, the plain loop runs. */
#include "transforms/planner/premises.h"

#include "analysis/affine.h"
#include "analysis/private.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/guard/range.h"
#include "transforms/nest/share.h"

typedef struct {
    Region *region;
    Arena *arena;
    const Control *control;
    Ranges *ranges;
} Guesser;

static Guesser guesser_for(Region *region, const Stmt *nest)
{
    const Control *control = control_of(region->arena, block_of(region->arena, (Stmt *)nest));

    return (Guesser){region, region->arena, control, ranges_new(control, NULL)};
}

static void assume(const Guesser *guesser, const Expr *test)
{
    if (region_can_test(guesser->region, test))
        region_assume(guesser->region, test);
}

static void assume_at_most(const Guesser *guesser, const Expr *a, const Expr *b)
{
    int64_t difference = 0;

    if (a && b && !affine_difference(guesser->arena, a, b, &difference))
        assume(guesser, expr_binary(guesser->arena, OP_LE, a, b));
}

static bool is_element_of(const Access *access, const Symbol *array)
{
    return access->variable == array && access->certain && access->expr->kind == EXPR_ELEMENT;
}

/* ---- Rows ---- */

/* A subscript, or a part of one, and where it stands. */
typedef struct {
    const Stmt *stmt;
    const Expr *value;
} Index;

/* How many of the terms are `stride` times something that changes in the nest. */
static int count_strided(const Guesser *guesser, Affine form, const Symbol *stride)
{
    int count = 0;

    for (int i = 0; i < form.count; i++)
        count += expr_mentions(form.terms[i].term, stride) &&
                 !expr_is_invariant(form.terms[i].term, guesser->control->written);
    return count;
}

/* The invariant variable that multiplies the most changing terms; or NULL. */
static const Expr *row_stride(const Guesser *guesser, const Expr *subscript)
{
    Affine form = affine_of(guesser->arena, subscript);
    const Expr *best = NULL, *factors[AFFINE_DEGREE];
    int most = 0;

    for (int i = 0; i < form.count; i++) {
        for (int j = affine_factors(form.terms[i].term, factors); j-- > 0;) {
            if (factors[j]->kind == EXPR_NAME &&
                expr_is_invariant(factors[j], guesser->control->written) &&
                count_strided(guesser, form, factors[j]->symbol) > most) {
                best = factors[j];
                most = count_strided(guesser, form, best->symbol);
            }
        }
    }
    return best;
}

/* Writes each index as within + stride*row, tests that `within` spans less than the stride, and
 * does the same for the rows. Rows of one element, as in Y(K + J*INCY), may run either way. Parts
 * of the array that start at unrelated offsets are left alone. */
static void separate(const Guesser *guesser, GArray *indices)
{
    Arena *arena = guesser->arena;
    const Expr *stride = row_stride(guesser, g_array_index(indices, Index, 0).value);
    const Expr *ends[2] = {NULL, NULL};

    for (guint i = 0; stride && i < indices->len; i++) {
        Index *index = &g_array_index(indices, Index, i);
        const Expr *within = expr_substitute(arena, index->value, stride->symbol,
                                             expr_integer(arena, stride->type, 0));

        index->value = affine_slope(arena, index->value, stride->symbol);
        for (End end = END_LOW; end <= END_HIGH; end++) {
            const Expr *far = range_end(guesser->ranges, index->stmt, within, end);
            int64_t beyond = 0;

            if (!far || !index->value ||
                (i > 0 && !affine_difference(arena, far, ends[end], &beyond)))
                return;
            if (i == 0 || (beyond > 0) == (end == END_HIGH))
                ends[end] = far;
        }
    }
    if (!stride)
        return;
    if (expr_equal(ends[END_LOW], ends[END_HIGH])) {
        assume(guesser, expr_binary(arena, OP_NE, stride, expr_integer(arena, stride->type, 0)));
        return;
    }
    assume_at_most(
        guesser,
        integer_binary(arena, OP_SUBTRACT, expr_plus(arena, ends[END_HIGH], 1), ends[END_LOW]),
        stride);
    separate(guesser, indices);
}

static guint count_dependences(const Region *region, const Stmt *nest)
{
    return dependences_of(region, nest, DEPS_ARRAYS)->edges->len;
}

static void assume_separate_rows(Region *region, const Stmt *nest)
{
    Guesser guesser = guesser_for(region, nest);
    const GArray *accesses = guesser.control->accesses;

    for (guint i = 0; i < guesser.control->written->len; i++) {
        const Symbol *array = guesser.control->written->pdata[i];
        GArray *indices = arena_array(region->arena, sizeof(Index));

        for (guint j = 0; array->rank == 1 && j < accesses->len; j++) {
            const Access *access = &g_array_index(accesses, Access, j);

            if (is_element_of(access, array))
                g_array_append_val(indices, ((Index){access->stmt, access->expr->operands[0]}));
        }
        if (indices->len == 0 || !row_stride(&guesser, g_array_index(indices, Index, 0).value))
            continue;

        const Checkpoint *checkpoint = region_checkpoint(region);
        guint before = count_dependences(region, nest);

        separate(&guesser, indices);
        if (count_dependences(region, nest) >= before)
            region_roll_back(region, checkpoint);
    }
}

/* ---- Threads ---- */

static bool list_switch(Stmt *stmt, void *switches)
{
    bool found = stmt->kind == STMT_IF && expr_bare(stmt->branch.condition)->kind == EXPR_NAME &&
                 block_find(stmt->branch.then, stmt_has_side_effects);

    if (found)
        g_ptr_array_add(switches, stmt);
    return !found;
}

/* Removes each IF (FLAG) CALL .... The flags must stand still in what is left. */
static bool turn_switches_off(Region *region, const Stmt *nest)
{
    GPtrArray *switches = arena_list(region->arena);

    block_walk(nest->loop.body, list_switch, switches);
    for (guint i = 0; i < switches->len; i++) {
        const Stmt *stmt = switches->pdata[i];

        region_replace(region, stmt, stmt->branch.otherwise, NULL);
    }
    for (guint i = 0; i < switches->len; i++) {
        const Expr *off =
            expr_unary(region->arena, OP_NOT, ((const Stmt *)switches->pdata[i])->branch.condition);

        if (!region_can_test(region, off))
            return false;
        region_assume(region, off);
    }
    return true;
}

/* A size that the program chooses is not likely to stay under a constant: that would take a border,
 * as in A(I,1) = 0, for the filling of a work array. */
static void assume_within(const Guesser *guesser, const Expr *less, const Expr *more)
{
    int64_t value = 0;

    if (less && more && !expr_integer_value(more, &value))
        assume_at_most(guesser, less, more);
}

/* Tests that every read lies within the range of the first write. */
static void confine_reads(const Guesser *guesser, const Symbol *array)
{
    const GArray *accesses = guesser->control->accesses;
    const Access *fill = NULL;

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (!fill && access->variable == array && !(is_element_of(access, array) && access->write))
            return;
        if (!fill && access->variable == array)
            fill = access;
        for (int d = 0; !access->write && is_element_of(access, array) && d < array->rank; d++) {
            const Expr *read = access->expr->operands[d], *written = fill->expr->operands[d];

            assume_within(guesser, range_end(guesser->ranges, fill->stmt, written, END_LOW),
                          range_end(guesser->ranges, access->stmt, read, END_LOW));
            assume_within(guesser, range_end(guesser->ranges, access->stmt, read, END_HIGH),
                          range_end(guesser->ranges, fill->stmt, written, END_HIGH));
        }
    }
}

static void assume_private(Region *region, const Stmt *nest)
{
    const DepGraph *graph = dependences_of(region, nest, DEPS_ARRAYS);
    Guesser guesser = guesser_for(region, nest);
    GPtrArray *carried = arena_list(region->arena);

    for (guint i = 0; i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];

        if (dep_carried_by(dep, nest))
            list_include(carried, dep->sink->variable);
    }
    for (guint i = 0; i < carried->len; i++)
        if (!array_is_private(region, nest, carried->pdata[i]))
            confine_reads(&guesser, carried->pdata[i]);
}

static void assume_sharable(Region *region, const Stmt *nest)
{
    if (share_check(region, nest, nest).allowed)
        return;

    const Checkpoint *checkpoint = region_checkpoint(region);
    guint tests = region->tests->len;
    bool quiet = turn_switches_off(region, nest);

    if (quiet)
        assume_private(region, nest);
    if (!quiet || region->tests->len == tests || !share_check(region, nest, nest).allowed)
        region_roll_back(region, checkpoint);
}

void assume_premises(Region *region, bool threads)
{
    Block body = region->body;

    for (int i = 0; i < body.count; i++) {
        if (body.items[i]->kind != STMT_DO)
            continue;
        assume_separate_rows(region, body.items[i]);
        if (threads)
            assume_sharable(region, body.items[i]);
    }
}
