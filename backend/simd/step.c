#include "backend/simd/step.h"

#include "backend/simd/guard.h"
#include "backend/simd/memory.h"
#include "backend/simd/pack.h"
#include "backend/simd/scan.h"
#include "frontend/build.h"
#include "frontend/walk.h"

static const Value *carried_at(const Lowering *lowering, guint index)
{
    return lowering->loop->trip->carried->pdata[index];
}

static guint carried_count(const Lowering *lowering)
{
    return lowering->loop->trip->carried->len;
}

/* NULL unless the value is carried by a reduction. */
static const Recurrence *reduction_of(const Lowering *lowering, const Value *carried)
{
    const Recurrence *recurrence = vector_recurrence(lowering->loop, carried);

    return recurrence && recurrence->reduction ? recurrence : NULL;
}

static Vec *scalar_of(const Lowering *lowering, const Value *carried)
{
    return vec_text(lowering->program, c_variable(lowering->writer, carried->symbol), false);
}

static Vec *spread_scalar(const Lowering *lowering, const Value *carried)
{
    return vec_op(lowering->program, VEC_SPLAT, carried->type, scalar_of(lowering, carried), NULL);
}

/* ---- A step ---- */

static void lower_carried(Lowering *lowering, const Value *carried, int copy)
{
    VecProgram *program = lowering->program;
    const Recurrence *recurrence = vector_recurrence(lowering->loop, carried);
    Vec **value = &lowering->values[carried->id][copy], **last = &lowering->handed_on[carried->id];

    if (recurrence && recurrence->chained) {
        *value = vec_read(program, lowering->state[carried->id][copy]);
    } else if (is_scan(recurrence)) {
        lower_scan(lowering, recurrence);
    } else if (recurrence && recurrence->counted) {
        *value = spread_scalar(lowering, carried);
    } else if (recurrence || carried->next == carried) {
        *value = vec_read(program, lowering->state[carried->id][recurrence ? copy : 0]);
    } else {
        Vec *before = *last ? *last : vec_read(program, lowering->state[carried->id][0]);

        *last = lowered(lowering, carried->next, copy);
        *value = order_shift(program, &lowering->order, *last, 1, before);
    }
}

/* Whether some lane of some copy has its condition set. NULL if that is always so. */
static Vec *in_any_copy(const Lowering *lowering, const Value *value)
{
    Vec *any = NULL;

    for (int copy = 0; copy < lowering->copies; copy++) {
        Vec *mask = lowered_reach(lowering, value, copy);

        if (vec_is_true(mask))
            return NULL;
        any = any ? vec_binary(lowering->program, VEC_OR, any, mask) : mask;
    }
    return any;
}

static const char *inner_heading(const Lowering *lowering, const Loop *loop)
{
    CWriter *writer = lowering->writer;
    const char *index = c_variable(writer, loop->variable);
    int64_t step = 0;

    expr_integer_value(loop->step, &step);
    return arena_printf(
        lowering->arena, "for (%s = %s; %s %s %s; %s%s)", index, c_expr(writer, loop->first), index,
        step > 0 ? "<=" : ">=", c_expr(writer, loop->last), index,
        step == 1 ? "++" : arena_printf(lowering->arena, " += %" G_GINT64_FORMAT, step));
}

/* What the heading reads may be there only for the lanes that reach it. */
static void lower_begin(const Lowering *lowering, const Value *begin)
{
    VecProgram *program = lowering->program;
    const Stmt *stmt = begin->stmt;
    Vec *mask = in_any_copy(lowering, begin);
    Vec *any = mask ? vec_unary(program, VEC_ANY, mask) : NULL;
    bool loops = stmt->kind == STMT_DO;
    Vec *text = vec_text(program,
                         loops ? inner_heading(lowering, &stmt->loop)
                               : c_expr(lowering->writer, stmt->branch.condition),
                         false);

    if (any)
        vec_open(program, loops ? "if ($2) $1" : "if ($2 && ($1))", text, any);
    else
        vec_open(program, loops ? "$1" : "if ($1)", text, NULL);
}

/* The copies are tested in pairs, for which AVX-512 has an instruction. */
static void lower_bail(const Lowering *lowering, const Value *bail)
{
    for (int copy = 0; copy < lowering->copies; copy += 2)
        vec_forbid(lowering->program, lowered_reach(lowering, bail, copy),
                   copy + 1 < lowering->copies ? lowered_reach(lowering, bail, copy + 1) : NULL);
}

/* What is one statement for the whole step. Returns false for any other value. */
static bool lower_control(const Lowering *lowering, const Value *value)
{
    VecProgram *program = lowering->program;

    if (value->kind == VALUE_BAIL)
        lower_bail(lowering, value);
    else if (value->kind == VALUE_BEGIN)
        lower_begin(lowering, value);
    else if (value->kind == VALUE_ELSE)
        vec_reopen(program, "else");
    else if (value->kind == VALUE_END)
        vec_close(program);
    else
        return false;
    return true;
}

static void lower_value(Lowering *lowering, const Value *value, int copy)
{
    VecProgram *program = lowering->program;
    Vec **result = &lowering->values[value->id][copy];

    if (*result)
        return;
    switch (value->kind) {
    case VALUE_CARRIED:
        lower_carried(lowering, value, copy);
        break;
    case VALUE_LOAD:
        *result = lower_load(lowering, value, copy);
        break;
    case VALUE_STORE:
        lower_store(lowering, value, copy);
        break;
    case VALUE_VARIABLE:
        *result = vec_variable(program, lower_hint(lowering, value->symbol, "v"),
                               lowered(lowering, value->operands[0], copy));
        break;
    case VALUE_UPDATE:
        vec_assign(program, lowered(lowering, value->operands[0], copy),
                   lowered(lowering, value->operands[1], copy));
        break;
    case VALUE_READ:
        *result = vec_read(program, lowered(lowering, value->operands[0], copy));
        break;
    default:
        *result = lower_pure(lowering, value, copy);
        break;
    }
    if (*result && value->symbol)
        vec_called(*result, lower_hint(lowering, value->symbol, "v"));
}

static void hand_on(const Lowering *lowering, const Value *carried)
{
    VecProgram *program = lowering->program;
    const Recurrence *recurrence = vector_recurrence(lowering->loop, carried);

    if (lowering->handed_on[carried->id])
        vec_assign(program, lowering->state[carried->id][0],
                   vec_called(lowering->handed_on[carried->id],
                              lower_hint(lowering, carried->symbol, "last")));
    if (recurrence && recurrence->chained && carried == recurrence->carried[0])
        chain_step(lowering, recurrence);
    if (recurrence && recurrence->counted)
        pack_step(lowering, recurrence);
    for (int copy = 0; reduction_of(lowering, carried) && copy < lowering->copies; copy++)
        vec_assign(program, lowering->state[carried->id][copy],
                   vec_select(program, lowering->active, lowered(lowering, carried->next, copy),
                              lowered(lowering, carried, copy)));
}

static Vec *first_lanes(const Lowering *lowering, const char *trips)
{
    VecProgram *program = lowering->program;
    LaneOrder rising = order_rising(lowering->lanes);
    Vec *mask = vec_op(program, VEC_FIRST_LANES, LANE_MASK, vec_text(program, trips, false), NULL);

    return vec_called(order_change(program, mask, &rising, &lowering->order), "active");
}

void lower_step(Lowering *lowering, int copies, const char *trips)
{
    const GPtrArray *order = lowering->loop->schedule.order;
    guint count = lowering->loop->trip->graph->values->len;
    int together = lowering->loop->lockstep ? copies : 1;

    lowering->copies = copies;
    lowering->active =
        trips ? first_lanes(lowering, trips) : vec_integer(lowering->program, LANE_MASK, true);
    lowering->values = arena_alloc(lowering->arena, count * sizeof *lowering->values);
    lowering->handed_on = NEW_ARRAY(lowering->arena, Vec *, count);
    for (int first = 0; first < copies; first += together) {
        for (guint i = 0; i < order->len; i++) {
            if (lower_control(lowering, order->pdata[i]))
                continue;
            for (int copy = first; copy < first + together; copy++)
                lower_value(lowering, order->pdata[i], copy);
        }
    }
    for (guint i = 0; i < carried_count(lowering); i++)
        hand_on(lowering, carried_at(lowering, i));
}

/* ---- Before and after the steps ---- */

static Vec *first_value(const Lowering *lowering, const Value *carried, int copy)
{
    const Recurrence *recurrence = vector_recurrence(lowering->loop, carried);

    if (recurrence && recurrence->reduction)
        return lowered(lowering,
                       scan_identity(lowering->loop->trip->graph,
                                     recurrence_sole_operation(recurrence), carried->type),
                       0);
    if (recurrence && recurrence->chained)
        return chain_start(lowering, carried, copy, spread_scalar(lowering, carried));
    if (!recurrence || recurrence->lag == 1)
        return spread_scalar(lowering, carried);

    /* Interleaved recurrences keep their scalars in the last lanes of the first one's variable. */
    Vec *history = spread_scalar(lowering, recurrence->carried[recurrence->lag - 1]);

    for (int i = recurrence->lag - 2; i >= 0; i--)
        history = order_shift(lowering->program, &lowering->order,
                              spread_scalar(lowering, recurrence->carried[i]), lowering->lanes - 1,
                              history);
    return history;
}

void lower_entry(Lowering *lowering)
{
    for (guint i = 0; i < carried_count(lowering); i++) {
        const Value *carried = carried_at(lowering, i);
        const Recurrence *recurrence = vector_recurrence(lowering->loop, carried);
        bool in_parts = recurrence && (recurrence->reduction || recurrence->chained);
        const char *hint = lower_hint(lowering, carried->symbol, in_parts ? "part" : "carry");

        if (recurrence && recurrence->counted) {
            pack_start(lowering, recurrence);
            continue;
        }
        if (recurrence && recurrence->lag > 1 && carried != recurrence->carried[0])
            continue;
        for (int copy = 0; copy < (in_parts ? lowering->loop->unroll : 1); copy++)
            lowering->state[carried->id][copy] =
                vec_variable(lowering->program, hint, first_value(lowering, carried, copy));
    }
}

void lower_narrowing(Lowering *lowering)
{
    VecProgram *program = lowering->program;

    for (guint i = 0; lowering->loop->unroll > 1 && i < carried_count(lowering); i++) {
        const Value *carried = carried_at(lowering, i);
        const Recurrence *reduction = reduction_of(lowering, carried);
        Vec *parts[MOST_COPIES] = {0};

        if (!reduction)
            continue;
        for (int copy = 0; copy < lowering->loop->unroll; copy++)
            parts[copy] = vec_read(program, lowering->state[carried->id][copy]);
        for (int count = lowering->loop->unroll; count > 1; count = (count + 1) / 2)
            for (int k = 0; k < count / 2; k++)
                parts[k] =
                    vec_called(lower_operation(lowering, recurrence_sole_operation(reduction),
                                               parts[k], parts[k + (count + 1) / 2]),
                               lower_hint(lowering, carried->symbol, "part"));
        vec_assign(program, lowering->state[carried->id][0], parts[0]);
    }
}

/* The scalar's value after the trips that the vectors made. */
static Vec *final_value(const Lowering *lowering, const Value *carried)
{
    VecProgram *program = lowering->program;
    const Recurrence *reduction = reduction_of(lowering, carried);
    Vec *value = vec_read(program, lowering->state[carried->id][0]);

    if (!reduction)
        return vec_unary(program, VEC_FIRST,
                         vector_recurrence(lowering->loop, carried)
                             ? value
                             : order_spread_last(program, &lowering->order, value));

    ValueKind operation = recurrence_sole_operation(reduction);
    const char *hint = lower_hint(lowering, carried->symbol, "total");

    for (int distance = lowering->lanes / 2; distance > 0; distance /= 2) {
        int lanes[MOST_LANES] = {0};

        for (int k = 0; k < lowering->lanes; k++)
            lanes[k] = k ^ distance;
        value = vec_called(
            lower_operation(lowering, operation, value, vec_shuffle(program, lanes, value, NULL)),
            hint);
    }
    return vec_unary(
        program, VEC_FIRST,
        vec_called(lower_operation(lowering, operation, value, spread_scalar(lowering, carried)),
                   hint));
}

/* Sets `finals`, by id, for the scalars that are not already known. Returns the test that they must
 * pass, or NULL. */
static Vec *finish(const Lowering *lowering, const Value *carried, Vec **finals)
{
    VecProgram *program = lowering->program;
    const Recurrence *recurrence = vector_recurrence(lowering->loop, carried);
    Vec *results[MOST_CARRIED] = {0};

    if (recurrence && recurrence->counted)
        pack_finish(lowering, recurrence);
    if (finals[carried->id] || !lowering->state[carried->id][0])
        return NULL;
    if (recurrence && recurrence->lag > 1) {
        Vec *history = vec_read(program, lowering->state[carried->id][0]);

        for (int i = 0; i < recurrence->lag; i++)
            finals[recurrence->carried[i]->id] = vec_unary(
                program, VEC_FIRST,
                order_spread_last(program, &lowering->order,
                                  order_shift(program, &lowering->order, history, i, history)));
        return NULL;
    }
    if (!recurrence || !recurrence->chained) {
        finals[carried->id] = final_value(lowering, carried);
        return is_tested_last(recurrence)
                   ? vec_scalar(program, "isnormal($1)", finals[carried->id], NULL)
                   : NULL;
    }
    Vec *passed = chain_finish(lowering, recurrence, results);

    for (int i = 0; i < recurrence->order; i++)
        finals[recurrence->carried[i]->id] = vec_unary(program, VEC_FIRST, results[i]);
    return is_tested_last(recurrence) ? vec_unary(program, VEC_ALL, passed) : NULL;
}

void lower_exit(Lowering *lowering, const char *retry)
{
    VecProgram *program = lowering->program;
    Vec **finals = NEW_ARRAY(lowering->arena, Vec *, lowering->loop->trip->graph->values->len);
    Vec *trusted = NULL;

    for (guint i = 0; i < carried_count(lowering); i++) {
        Vec *test = finish(lowering, carried_at(lowering, i), finals);

        if (test)
            trusted = trusted ? vec_scalar(program, "$1 && $2", trusted, test) : test;
    }
    if (trusted)
        vec_open(program, "if ($1)", trusted, NULL);
    for (guint i = 0; i < carried_count(lowering); i++) {
        const Value *carried = carried_at(lowering, i);

        if (finals[carried->id])
            vec_statement(program, "$1 = $2;", scalar_of(lowering, carried), finals[carried->id]);
    }
    if (trusted) {
        vec_reopen(program, "else");
        vec_statement(program, retry, NULL, NULL);
        vec_close(program);
    }
}
