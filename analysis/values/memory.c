/* The loads and stores of a trip: how their elements lie, and which of them are needless.
 *
 * A load of what the trip has already loaded or stored takes that value. A store that a later one
 * covers is dropped, and stores to one element on both arms of an IF become one store. */
#include "analysis/affine.h"
#include "analysis/values/builder.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/print.h"
#include "frontend/walk.h"

static Subscript subscript_of(Builder *builder, const Expr *expr)
{
    Arena *arena = builder->arena;
    const Loop *loop = &builder->trip->loop->loop;
    Subscript subscript = {formula_of(builder, expr), NULL, NULL};
    const Expr *slope =
        subscript.formula ? affine_slope(arena, subscript.formula, loop->variable) : NULL;

    if (slope && expr_is_invariant(slope, builder->varying) &&
        expr_is_invariant(expr_substitute(arena, subscript.formula, loop->variable,
                                          expr_integer(arena, loop->variable->type, 0)),
                          builder->varying))
        subscript.slope =
            affine_simplify(arena, expr_binary(arena, OP_MULTIPLY, slope, loop->step));
    else if (expr->type.kind == 4)
        subscript.index = value_of(builder, expr);
    else
        subscript.index = builder_refuse(builder, expr->span, "the index %s is not an INTEGER*4",
                                         fortran_expr(arena, expr));
    return subscript;
}

static Layout layout_of(const Symbol *array, const Subscript *subscripts)
{
    Layout layout = LAYOUT_FIXED;
    bool adjacent = !symbol_stride(array, 0);

    for (int i = 0; i < array->rank; i++) {
        const Expr *slope = subscripts[i].slope;

        if (!slope)
            return LAYOUT_INDEXED;
        if (i == 0 && adjacent && expr_is_integer(slope, 1))
            layout = LAYOUT_ASCENDING;
        else if (i == 0 && adjacent && expr_is_integer(slope, -1))
            layout = LAYOUT_DESCENDING;
        else if (!expr_is_integer(slope, 0))
            layout = LAYOUT_STRIDED;
    }
    return layout;
}

static Reference *reference_new(Builder *builder, const Expr *element, int part)
{
    Subscript *subscripts = NEW_ARRAY(builder->arena, Subscript, element->count);
    Reference *reference = NEW(builder->arena, Reference);

    for (int i = 0; i < element->count; i++)
        subscripts[i] = subscript_of(builder, element->operands[i]);
    *reference = (Reference){.array = element->symbol,
                             .subscripts = subscripts,
                             .layout = layout_of(element->symbol, subscripts),
                             .part = part,
                             .accesses = arena_array(builder->arena, sizeof(Access)),
                             .source = element};
    return reference;
}

static void serve(const Builder *builder, Reference *reference, const Expr *element, bool write)
{
    Access access = {
        .variable = element->symbol, .expr = element, .stmt = builder->graph->stmt, .write = write};

    g_array_append_val(reference->accesses, access);
}

typedef enum { SAME_ELEMENT, OTHER_ELEMENT, MAYBE_SAME } Overlap;

/* Within one trip. */
static Overlap overlap(const Builder *builder, const Reference *a, const Reference *b)
{
    const GPtrArray *overrun = builder->options.overrun;
    Overlap result = SAME_ELEMENT;

    if (a->array != b->array)
        return variables_overlap(a->array, b->array) ? MAYBE_SAME : OTHER_ELEMENT;
    for (int i = 0; i < a->array->rank; i++) {
        const Subscript *first = &a->subscripts[i], *second = &b->subscripts[i];
        int64_t difference = 0;

        if (first->formula && second->formula &&
            affine_difference(builder->arena, first->formula, second->formula, &difference)) {
            if (difference != 0)
                return overrun && list_has(overrun, a->array) ? MAYBE_SAME : OTHER_ELEMENT;
        } else if (!first->index || first->index != second->index) {
            result = MAYBE_SAME;
        }
    }
    return result;
}

/* Takes out of `accesses`, a list of loads and stores, those that may touch the element. */
static void remove_overlapping(const Builder *builder, GPtrArray *accesses,
                               const Reference *reference)
{
    for (guint i = accesses->len; i > 0; i--) {
        const Value *access = accesses->pdata[i - 1];

        if (overlap(builder, access->reference, reference) != OTHER_ELEMENT)
            g_ptr_array_remove_index(accesses, i - 1);
    }
}

/* `data` is what a store writes: one value, or the two parts of a COMPLEX. */
static Value *add_access(Builder *builder, Reference *reference, LaneType type, int count,
                         const Value *const *data)
{
    const Value **operands =
        NEW_ARRAY(builder->arena, const Value *, 1 + count + reference->array->rank);
    int total = 0;

    operands[total++] = builder->path.condition;
    for (int i = 0; i < count; i++)
        operands[total++] = data[i];
    for (int i = 0; i < reference->array->rank; i++)
        if (reference->subscripts[i].index)
            operands[total++] = reference->subscripts[i].index;

    Value *access =
        value_new(builder->graph, count > 0 ? VALUE_STORE : VALUE_LOAD, type, total, operands);

    access->reference = reference;
    access->after = builder->trip->bail;
    return access;
}

const Value *memory_load(Builder *builder, const Expr *element, int part)
{
    Reference *reference = reference_new(builder, element, part);
    const Value *load = NULL;

    for (guint i = 0; i < builder->path.known->len && !load; i++) {
        const Value *known = builder->path.known->pdata[i];

        if (overlap(builder, known->reference, reference) != SAME_ELEMENT)
            continue;
        if (known->kind == VALUE_STORE)
            return computed_form(builder->graph, element->type, known->operands[1 + part]);
        if (known->reference->part == part)
            load = known;
    }
    if (!load) {
        BaseType base = element->type.base == TYPE_LOGICAL   ? TYPE_INTEGER
                        : element->type.base == TYPE_COMPLEX ? TYPE_REAL
                                                             : element->type.base;

        load = add_access(builder, reference,
                          lane_type((Type){.base = base, .kind = element->type.kind}), 0, NULL);
        g_ptr_array_add(builder->path.known, (Value *)load);
        remove_overlapping(builder, builder->unread, reference);
    }
    serve(builder, load->reference, element, false);
    return computed_form(builder->graph, element->type, load);
}

static bool implies(const Value *condition, const Value *wider)
{
    return condition == wider || value_is(wider, 1) ||
           (condition->kind == VALUE_AND && implies(condition->operands[0], wider));
}

static void add_store(Builder *builder, Reference *reference, int count, const Value *const *data)
{
    Value *store = add_access(builder, reference, data[0]->type, count, data);

    for (guint i = 0; i < builder->unread->len; i++) {
        const Value *earlier = builder->unread->pdata[i];

        if (overlap(builder, earlier->reference, reference) == SAME_ELEMENT &&
            implies(earlier->operands[0], store->operands[0]))
            g_array_set_size(earlier->reference->accesses, 0);
    }
    remove_overlapping(builder, builder->unread, reference);
    remove_overlapping(builder, builder->path.known, reference);
    g_ptr_array_add(builder->unread, store);
    g_ptr_array_add(builder->path.known, store);
}

void memory_store(Builder *builder, const Expr *element, const Value *value, const Value *imaginary)
{
    Reference *reference = reference_new(builder, element, 0);

    serve(builder, reference, element, true);
    add_store(builder, reference, imaginary ? 2 : 1,
              (const Value *[]){stored_form(builder->graph, value), imaginary});
}

/* Whether a store of one arm can wait until the end of the IF: nothing later on that arm, which
 * ends before the value numbered `end`, may touch its element. */
static bool can_sink(const Builder *builder, const Value *store, const Path *arm, int end)
{
    if (store->kind != VALUE_STORE || store->operands[0] != arm->condition ||
        store->reference->accesses->len == 0)
        return false;
    for (int id = store->id + 1; id < end; id++) {
        const Value *later = builder->graph->values->pdata[id];

        if (later->kind == VALUE_BAIL ||
            (later->reference && !implies(later->operands[0], arm->condition)))
            continue;
        if (later->reference &&
            overlap(builder, later->reference, store->reference) != OTHER_ELEMENT)
            return false;
    }
    return true;
}

static void join_stores(Builder *builder, const Value *condition, const Value *a, const Value *b)
{
    Reference *joined = arena_copy(builder->arena, a->reference, sizeof *joined);
    int count = joined->array->type.base == TYPE_COMPLEX ? 2 : 1;
    const Value *data[2] = {NULL, NULL};

    joined->accesses = arena_array(builder->arena, sizeof(Access));
    for (int arm = 0; arm < 2; arm++) {
        GArray *accesses = (arm == 0 ? a : b)->reference->accesses;

        g_array_append_vals(joined->accesses, accesses->data, accesses->len);
        g_array_set_size(accesses, 0);
    }
    for (int i = 0; i < count; i++)
        data[i] = value_select(builder->graph, condition, a->operands[1 + i], b->operands[1 + i]);
    add_store(builder, joined, count, data);
}

void memory_merge(Builder *builder, const Value *condition, const Path *then, const Path *otherwise)
{
    int end = (int)builder->graph->values->len;

    builder->path.known = arena_list(builder->arena);
    for (guint i = 0; i < then->known->len; i++)
        if (list_has(otherwise->known, then->known->pdata[i]))
            g_ptr_array_add(builder->path.known, then->known->pdata[i]);
    for (guint i = 0; i < then->known->len; i++) {
        for (guint j = 0; j < otherwise->known->len; j++) {
            const Value *a = then->known->pdata[i], *b = otherwise->known->pdata[j];

            if (overlap(builder, a->reference, b->reference) == SAME_ELEMENT &&
                can_sink(builder, a, then, end) && can_sink(builder, b, otherwise, end))
                join_stores(builder, condition, a, b);
        }
    }
}

void memory_forget(Builder *builder)
{
    builder->path.known = arena_list(builder->arena);
    g_ptr_array_set_size(builder->unread, 0);
}
