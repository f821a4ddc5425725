/* The analysis compares subscripts one by one, but legacy code may run past the end of a column
 * into the next: A(I-N,J) can be A(I,J-1). That cannot happen while the subscripts of each inner
 * dimension span less than its extent. Where this is not proven, it is tested: M .LE. LDA. */
#include "transforms/guard/columns.h"

#include "analysis/integer/solver.h"
#include "analysis/model/collision.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loops.h"

typedef struct {
    Arena *arena;
    const Model *model;
    Ranges *ranges;
    const GPtrArray *written;
    const Symbol *array;
    GPtrArray *references; /* those to the array whose subscripts are compared */
} Columns;

/* NULL for an array that is passed whole. */
static const Expr *subscript_of(const Reference *reference, int dimension)
{
    const Expr *expr = reference->access.expr;

    return expr->kind == EXPR_ELEMENT ? expr->operands[dimension] : NULL;
}

static bool varies(const Columns *columns, int dimension)
{
    const Expr *first = subscript_of(columns->references->pdata[0], dimension);

    for (guint i = 1; first && i < columns->references->len; i++)
        if (!expr_equal(first, subscript_of(columns->references->pdata[i], dimension)))
            return true;
    return !first || !expr_is_invariant(first, columns->written);
}

/* A declared bound, if it still has the value that it had on entry. */
static const Expr *declared_end(const Columns *columns, int dimension, End end)
{
    const Region *region = columns->model->region;
    Dimension declared = columns->array->dimensions[dimension];
    const Expr *bound = end == END_LOW ? declared.lower : declared.upper;

    return bound && expr_is_invariant(bound, facts_written(region->facts, region->unit)) ? bound
                                                                                         : NULL;
}

/* How far the subscript goes past `bound` at the most; INT64_MAX if that is not known. */
static int64_t excess(const Columns *columns, const Reference *reference, int dimension,
                      const Expr *bound, End end)
{
    const Model *model = columns->model;

    if (!bound || !expr_is_invariant(bound, columns->written))
        return INT64_MAX;

    Linear beyond = linear_add(model->arena, reference->subscripts[dimension], -1,
                               symbolic_value(model->symbolic, bound));
    Range range = solver_range(model->region->facts->solver, domain_of(model, reference),
                               linear_scaled(model->arena, end == END_LOW ? -1 : 1, beyond));

    return range.empty ? 0 : range.highest;
}

/* Intervals know nothing of IF (I .LT. N) before A(I+1,J), so the solver draws them in. The first
 * subscript of a section is compared only if it is proven to stay within the declared bounds. */
static const Expr *reference_end(const Columns *columns, const Reference *reference, int dimension,
                                 End end)
{
    const Expr *declared = declared_end(columns, dimension, end);
    const Expr *subscript = subscript_of(reference, dimension);

    if (!subscript || (reference->section && dimension == 0))
        return declared ? declared : expr_integer(columns->arena, INTEGER_TYPE, 1);

    const Expr *far = range_end(columns->ranges, reference->access.stmt, subscript, end);

    if (!far)
        return excess(columns, reference, dimension, declared, end) <= 0 ? declared : NULL;

    int64_t beyond = excess(columns, reference, dimension, far, end);

    return beyond < 0 && type_holds(far->type, beyond)
               ? expr_plus(columns->arena, far, end == END_LOW ? -beyond : beyond)
               : far;
}

static bool repeats_earlier(const Columns *columns, guint index, int dimension)
{
    const Reference *reference = columns->references->pdata[index];

    for (guint i = 0; i < index; i++) {
        const Reference *other = columns->references->pdata[i];

        if (other->scope == reference->scope &&
            !formula_equal(columns->model->arena, other->subscripts[dimension],
                           reference->subscripts[dimension]))
            return true;
    }
    return false;
}

static const Expr *span_end(const Columns *columns, int dimension, End end)
{
    const Expr *far = reference_end(columns, columns->references->pdata[0], dimension, end);

    for (guint i = 1; far && i < columns->references->len; i++)
        if (!repeats_earlier(columns, i, dimension))
            far = range_outermost(
                columns->arena, far,
                reference_end(columns, columns->references->pdata[i], dimension, end), end);
    return far;
}

/* An element with `subscript` in one dimension and `next` in the next. */
static const Expr *element_at(const Columns *columns, int dimension, const Expr *subscript,
                              int next)
{
    const Symbol *array = columns->array;
    const Expr **subscripts = NEW_ARRAY(columns->arena, const Expr *, array->rank);

    for (int d = 0; d < array->rank; d++)
        subscripts[d] = d == dimension ? subscript
                                       : expr_integer(columns->arena, INTEGER_TYPE,
                                                      d == dimension + 1 ? next : 1);
    return expr_element(columns->arena, array, subscripts);
}

/* That `far`, or each of the values of which it is the outermost, does not pass the bound. */
static const Expr *within(Arena *arena, const Expr *far, const Expr *bound, End end)
{
    const Expr *all = expr_logical(arena, true);

    if (!range_is_outermost(far, end))
        return end == END_LOW ? integer_binary(arena, OP_LE, bound, far)
                              : integer_binary(arena, OP_LE, far, bound);
    for (int i = 0; i < far->count; i++)
        all = expr_binary(arena, OP_AND, all, within(arena, far->operands[i], bound, end));
    return all;
}

/* NULL if no test can tell. Where the extent has no name any more, addresses stand in for it. */
static const Expr *dimension_test(const Columns *columns, int dimension)
{
    Arena *arena = columns->arena;
    const Expr *low = span_end(columns, dimension, END_LOW);
    const Expr *high = span_end(columns, dimension, END_HIGH);
    const Expr *lower = declared_end(columns, dimension, END_LOW);
    const Expr *upper = declared_end(columns, dimension, END_HIGH);

    if (!low || !high)
        return NULL;
    if (!lower || !upper)
        return expr_intrinsic(arena, INTRINSIC_APART, LOGICAL_TYPE, 4,
                              (const Expr *[]){element_at(columns, dimension, low, 1),
                                               element_at(columns, dimension, high, 1),
                                               element_at(columns, dimension, low, 2),
                                               element_at(columns, dimension, high, 2)});

    const Expr *test = NULL;

    if (range_is_outermost(low, END_LOW) || range_is_outermost(high, END_HIGH))
        test = expr_binary(arena, OP_AND, within(arena, low, lower, END_LOW),
                           within(arena, high, upper, END_HIGH));
    else
        test = within(
            arena, integer_binary(arena, OP_ADD, high, expr_binary(arena, OP_SUBTRACT, lower, low)),
            upper, END_HIGH);
    return test->kind == EXPR_LOGICAL && !test->logical ? NULL : test;
}

static bool evidently_overruns(const Columns *columns, int dimension)
{
    for (guint i = 0; i < columns->references->len; i++)
        if (reference_overruns(columns->model, columns->references->pdata[i], dimension))
            return true;
    return false;
}

/* The last dimension that varies has nothing to run into. */
static bool test_array(const Columns *columns, GPtrArray *tests)
{
    int last = columns->array->rank - 1;
    GPtrArray *own = arena_list(columns->arena);

    while (last > 0 && !varies(columns, last))
        last--;
    for (int d = 0; d < last; d++) {
        const Expr *test = evidently_overruns(columns, d) ? NULL : dimension_test(columns, d);

        if (!test)
            return false;
        g_ptr_array_add(own, (void *)test);
    }
    for (guint i = 0; i < own->len; i++)
        tests_include(tests, own->pdata[i]);
    return true;
}

static GPtrArray *references_to(const Model *model, const Symbol *array)
{
    GPtrArray *references = arena_list(model->arena);

    for (guint i = 0; i < model->references->len; i++) {
        Reference *reference = &g_array_index(model->references, Reference, i);

        if (reference->access.variable == array && reference->subscripts &&
            reference->access.stmt->kind != STMT_IO)
            g_ptr_array_add(references, reference);
    }
    return references;
}

void columns_test(Region *region, Ranges *ranges, const Control *control, GPtrArray *tests)
{
    g_autoptr(Arena) scratch = arena_new();
    Columns columns = {region->arena, NULL, ranges, control->written, NULL, NULL};

    for (guint i = 0; i < control->written->len; i++) {
        columns.array = control->written->pdata[i];
        if (columns.array->rank < 2 || columns.array->temporary || columns.array->made ||
            !variable_is_dense(columns.array))
            continue;
        if (!columns.model)
            columns.model = model_of_region(scratch, region);
        columns.references = references_to(columns.model, columns.array);
        if (columns.references->len > 0 && !test_array(&columns, tests))
            list_include(region->overrun, columns.array);
    }
}
