/* Reading a cycle as a scan, from the meaning of its operations: each value on the cycle is worked
 * out, symbolically, as a form `scale (x) x (+) offset` in the carried scalars x. For a projective
 * operator it is the quotient of two such forms. */
#include "analysis/values/recurrence.h"

#include <math.h>

const Value scan_unit = {.kind = VALUE_CONSTANT};

/* The offset is the last entry. */
enum { OFFSET = MOST_CARRIED, ENTRIES };

typedef struct {
    const Value *entry[ENTRIES];
} Form;

typedef struct {
    Form above, below; /* `below` is all NULL unless it is a quotient */
} Quotient;

typedef struct {
    ValueGraph *graph;
    const ScanOperator *op;
    const bool *on_cycle;
    const Recurrence *recurrence;
    LaneType type;
    Quotient **known; /* by id */
    bool failed;
} Match;

const Value *scan_identity(ValueGraph *graph, ValueKind operation, LaneType type)
{
    int64_t greatest = type == LANE_I64 ? INT64_MAX : INT32_MAX;

    switch (operation) {
    case VALUE_ADD:
        return value_constant(graph, type, -0.0);
    case VALUE_MULTIPLY:
        return value_constant(graph, type, 1);
    case VALUE_AND:
        return value_integer(graph, lane_bits(type), -1);
    case VALUE_MAX:
        return lane_is_real(type) ? value_constant(graph, type, -INFINITY)
                                  : value_integer(graph, type, -greatest - 1);
    case VALUE_MIN:
        return lane_is_real(type) ? value_constant(graph, type, INFINITY)
                                  : value_integer(graph, type, greatest);
    default:
        return value_constant(graph, type, 0);
    }
}

const Value *scan_nothing(ValueGraph *graph, const ScanOperator *op, LaneType type)
{
    const Value *identity = scan_identity(graph, op->combine, type);

    return op->scale == VALUE_ADD && !lane_is_real(type)
               ? value_integer(graph, type, identity->integer / 2)
               : identity;
}

static LaneType scale_type(const ScanOperator *op, LaneType type)
{
    return op->scale == VALUE_AND ? lane_bits(type) : type;
}

const Value *scan_scale_value(ValueGraph *graph, const ScanOperator *op, LaneType type,
                              const Value *scale)
{
    if (scale == &scan_unit)
        return scan_identity(graph, op->scale, type);
    if (scale)
        return scale;
    if (op->scale == VALUE_AND || op->scale == VALUE_MULTIPLY)
        return value_constant(graph, scale_type(op, type), 0);
    return scan_nothing(graph, op, type);
}

/* ---- Entries ---- */

static const Value *written_out(const Match *match, const Value *entry)
{
    return scan_scale_value(match->graph, match->op, match->type, entry);
}

static const Value *negated(const Match *match, const Value *entry)
{
    return entry ? value_unary(match->graph, VALUE_NEGATE, written_out(match, entry)) : NULL;
}

static const Value *scaled(const Match *match, const Value *entry, const Value *factor)
{
    if (!entry || !factor)
        return NULL;
    if (entry == &scan_unit || factor == &scan_unit)
        return entry == &scan_unit ? factor : entry;
    if (match->op->scale == VALUE_MULTIPLY && value_is(entry, -1))
        return value_unary(match->graph, VALUE_NEGATE, factor);
    return value_binary(match->graph, match->op->scale, entry, factor);
}

static const Value *sum(const Match *match, const Value *a, const Value *b)
{
    ValueGraph *graph = match->graph;

    if (graph->contract && lane_is_real(a->type) && b->kind == VALUE_MULTIPLY)
        return value_fma(graph, b->operands[0], b->operands[1], a);
    if (graph->contract && lane_is_real(a->type) && a->kind == VALUE_MULTIPLY)
        return value_fma(graph, a->operands[0], a->operands[1], b);
    return value_binary(graph, VALUE_ADD, a, b);
}

static const Value *combined(Match *match, const Value *a, const Value *b, bool is_scale)
{
    if (!a || !b)
        return a ? a : b;
    a = written_out(match, a);
    b = written_out(match, b);
    match->failed |= is_scale && match->op->gated;
    if (match->op->combine != VALUE_ADD)
        return value_binary(match->graph, match->op->combine, a, b);
    /* A value taken from itself, as in Kahan's summation, is there for its rounding error. */
    if (is_scale && a == negated(match, b)) {
        match->failed |= !match->op->projective;
        return NULL;
    }
    return sum(match, a, b);
}

/* ---- Forms ---- */

static bool is_empty(Form form, int entries)
{
    for (int i = 0; i < entries; i++)
        if (form.entry[i])
            return false;
    return true;
}

static Form form_combined(Match *match, Form a, Form b)
{
    for (int i = 0; i < ENTRIES; i++)
        a.entry[i] = combined(match, a.entry[i], b.entry[i], i != OFFSET);
    return a;
}

static Form form_scaled(Match *match, Form form, const Value *factor)
{
    for (int i = 0; i < ENTRIES; i++)
        form.entry[i] = scaled(match, form.entry[i], factor);
    return form;
}

/* At most one may depend on the carried scalars. An empty form stands for 1. */
static Form form_product(Match *match, Form a, Form b)
{
    if (is_empty(a, ENTRIES) || is_empty(b, ENTRIES))
        return is_empty(a, ENTRIES) ? b : a;
    if (is_empty(a, OFFSET))
        return form_scaled(match, b, a.entry[OFFSET]);
    match->failed |= !is_empty(b, OFFSET);
    return form_scaled(match, a, b.entry[OFFSET]);
}

/* A gate that drops a sum leaves zero by itself, so a reset to zero needs no offset. */
static Form without_zero(Form reset, Form other)
{
    const Value *offset = reset.entry[OFFSET];

    if (is_empty(reset, OFFSET) && !is_empty(other, OFFSET) && !other.entry[OFFSET] &&
        value_is(offset, 0) && !signbit(offset->real))
        reset.entry[OFFSET] = NULL;
    return reset;
}

static Form form_selected(Match *match, const Value *condition, Form a, Form b)
{
    const Value *nothing = scan_nothing(match->graph, match->op, match->type);

    if (match->op->gated) {
        a = without_zero(a, b);
        b = without_zero(b, a);
    }
    for (int i = 0; i < ENTRIES; i++) {
        const Value *first = a.entry[i], *second = b.entry[i];

        if (first == second)
            continue;
        /* Minus infinity as a scale would meet the plus infinity that a guard lets through. */
        match->failed |= i != OFFSET && match->op->combine != VALUE_ADD && match->op->rounds;
        first = first || i != OFFSET ? written_out(match, first) : nothing;
        second = second || i != OFFSET ? written_out(match, second) : nothing;
        a.entry[i] = value_select(match->graph, condition, first, second);
    }
    return a;
}

/* ---- Quotients ---- */

static bool same_form(Form a, Form b)
{
    for (int i = 0; i < ENTRIES; i++)
        if (a.entry[i] != b.entry[i])
            return false;
    return true;
}

static Quotient quotient_combined(Match *match, Quotient a, Quotient b)
{
    if (same_form(a.below, b.below))
        return (Quotient){form_combined(match, a.above, b.above), a.below};

    Form left = form_product(match, a.above, b.below);
    Form right = form_product(match, b.above, a.below);

    return (Quotient){form_combined(match, left, right), form_product(match, a.below, b.below)};
}

static Quotient quotient_negated(Match *match, Quotient a)
{
    match->failed |= match->op->combine != VALUE_ADD;
    for (int i = 0; i < ENTRIES; i++) {
        match->failed |= i != OFFSET && a.above.entry[i] && match->op->gated;
        a.above.entry[i] = negated(match, a.above.entry[i]);
    }
    return a;
}

static Quotient quotient_scaled(Match *match, Quotient a, Quotient b)
{
    Form above = form_product(match, a.above, b.above);

    return (Quotient){above, form_product(match, a.below, b.below)};
}

static Quotient quotient_divided(Match *match, Quotient a, Quotient b)
{
    match->failed |= match->op->scale != VALUE_MULTIPLY || !lane_is_real(match->type);
    if (is_empty(b.above, OFFSET) && is_empty(b.below, ENTRIES) && !match->failed) {
        const Value *one = value_constant(match->graph, match->type, 1);

        a.above = form_scaled(match, a.above,
                              value_binary(match->graph, VALUE_DIVIDE, one, b.above.entry[OFFSET]));
        return a;
    }
    match->failed |= !match->op->projective;
    if (same_form(a.below, b.below))
        return (Quotient){a.above, b.above};
    return quotient_scaled(match, a, (Quotient){b.below, b.above});
}

static Quotient quotient_of(Match *match, const Value *value);

/* Whether a select on the cycle takes the greater or the lesser of its operands, and so which. */
static ValueKind selected_extremum(const Value *select)
{
    const Value *test = select->operands[0], *a = select->operands[1], *b = select->operands[2];

    if (test->kind == VALUE_LE && test->operands[0] == b && test->operands[1] == a)
        return VALUE_MAX;
    if (test->kind == VALUE_LE && test->operands[0] == a && test->operands[1] == b)
        return VALUE_MIN;
    return VALUE_SELECT;
}

static Quotient apply(Match *match, ValueKind kind, Quotient a, Quotient b)
{
    if (kind == VALUE_SUBTRACT && match->op->combine == VALUE_ADD)
        return quotient_combined(match, a, quotient_negated(match, b));
    if (kind == VALUE_SUBTRACT && match->op->scale == VALUE_ADD && is_empty(b.above, OFFSET)) {
        b.above.entry[OFFSET] = negated(match, b.above.entry[OFFSET]);
        return quotient_scaled(match, a, b);
    }
    if (kind == VALUE_DIVIDE)
        return quotient_divided(match, a, b);
    if (kind == match->op->combine)
        return quotient_combined(match, a, b);
    match->failed |= kind != match->op->scale || match->op->gated;
    return match->failed ? a : quotient_scaled(match, a, b);
}

static Quotient selection(Match *match, const Value *select)
{
    Quotient a = quotient_of(match, select->operands[1]);
    Quotient b = quotient_of(match, select->operands[2]);

    if (match->on_cycle[select->operands[0]->id])
        return apply(match, selected_extremum(select), a, b);
    if (!same_form(a.below, b.below)) {
        Form one = {.entry[OFFSET] = &scan_unit};

        a.below =
            form_selected(match, select->operands[0], is_empty(a.below, ENTRIES) ? one : a.below,
                          is_empty(b.below, ENTRIES) ? one : b.below);
    }
    a.above = form_selected(match, select->operands[0], a.above, b.above);
    return a;
}

static Quotient work_out(Match *match, const Value *value)
{
    Quotient result = {0};

    if (value->kind == VALUE_CARRIED) {
        for (int i = 0; i < match->recurrence->order; i++)
            if (match->recurrence->carried[i] == value)
                result.above.entry[match->recurrence->lag > 1 ? 0 : i] = &scan_unit;
        return result;
    }
    /* A scan runs only on whole vectors. */
    if (value->kind == VALUE_SELECT && value->operands[0]->kind == VALUE_ACTIVE)
        return quotient_of(match, value->operands[1]);
    if (value->kind == VALUE_SELECT)
        return selection(match, value);
    if (value->kind == VALUE_NEGATE)
        return quotient_negated(match, quotient_of(match, value->operands[0]));
    if (value->kind < VALUE_ADD || value->count < 2) {
        match->failed = true;
        return result;
    }
    Quotient a = quotient_of(match, value->operands[0]);
    Quotient b = quotient_of(match, value->operands[1]);

    if (value->kind != VALUE_FMA)
        return apply(match, value->kind, a, b);
    if (match->on_cycle[value->operands[0]->id] || match->on_cycle[value->operands[1]->id])
        result = apply(match, VALUE_MULTIPLY, a, b);
    else
        result.above.entry[OFFSET] =
            value_binary(match->graph, VALUE_MULTIPLY, value->operands[0], value->operands[1]);
    return apply(match, VALUE_ADD, result, quotient_of(match, value->operands[2]));
}

static Quotient quotient_of(Match *match, const Value *value)
{
    match->failed |= value->type != match->type;
    if (match->failed || !match->on_cycle[value->id])
        return (Quotient){.above.entry[OFFSET] = value};
    if (!match->known[value->id]) {
        Quotient result = work_out(match, value);

        match->known[value->id] = arena_copy(match->graph->arena, &result, sizeof result);
    }
    return *match->known[value->id];
}

bool scan_form_match(ValueGraph *graph, const ScanOperator *op, const bool *on_cycle,
                     Recurrence *recurrence)
{
    Match match = {.graph = graph,
                   .op = op,
                   .on_cycle = on_cycle,
                   .recurrence = recurrence,
                   .type = recurrence->carried[0]->type,
                   .known = NEW_ARRAY(graph->arena, Quotient *, graph->values->len)};

    int rows = recurrence->order / recurrence->lag;

    for (int row = 0; row < rows; row++) {
        Quotient next = quotient_of(&match, recurrence->carried[row]->next);

        for (int column = 0; column < rows; column++)
            recurrence->scale[row][column] = next.above.entry[column];
        recurrence->offset[row] = op->projective ? NULL : next.above.entry[OFFSET];
        if (op->projective) {
            match.failed |= recurrence->order > 1 || is_empty(next.below, ENTRIES);
            recurrence->scale[0][1] = next.above.entry[OFFSET];
            recurrence->scale[1][0] = next.below.entry[0];
            recurrence->scale[1][1] = next.below.entry[OFFSET];
        }
    }
    return !match.failed;
}
