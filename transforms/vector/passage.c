#include "transforms/vector/passage.h"

#include "analysis/affine.h"
#include "frontend/build.h"
#include "frontend/walk.h"

static const double WORTH_COPYING = 2.5; /* cycles a trip */

Passage passage_of(const VectorLoop *vector, const Value *carried)
{
    const Recurrence *recurrence = vector_recurrence(vector, carried);

    if (!recurrence)
        return vector_reads_carried(vector, carried) ? GUESSED : LAST;
    if (recurrence->reduction)
        return FOLDED;

    ValueKind sole = recurrence_sole_operation(recurrence);
    bool totals = sole == VALUE_ADD || sole == VALUE_MAX || sole == VALUE_MIN;

    return totals && recurrence->lag == 1 && (recurrence->exact || sole == VALUE_ADD) ? TOTALLED
                                                                                      : GUESSED;
}

/* The scalar loop may compute even what is not live. */
bool passage_steers(const VectorLoop *vector, const Value *carried)
{
    const GPtrArray *values = vector->trip->graph->values;
    const bool *reached = values_from(vector->trip->graph, carried);

    for (guint id = 0; id < values->len; id++) {
        const Value *value = values->pdata[id];

        if (!reached[id])
            continue;
        if (value_may_fault(value) || value->kind == VALUE_BEGIN)
            return true;
        if (value->kind == VALUE_STORE &&
            (reached[value->operands[0]->id] || value->reference->layout >= LAYOUT_INDEXED))
            return true;
    }
    return false;
}

/* Sums, products and INTEGER arithmetic remember their start for ever. */
static bool may_forget(const VectorLoop *vector, const Value *carried)
{
    const Recurrence *recurrence = vector_recurrence(vector, carried);

    if (!recurrence)
        return true;
    if (recurrence_sole_operation(recurrence) != VALUE_CARRIED)
        return false;
    if (!recurrence->op)
        return lane_is_real(carried->type) && recurrence->order == 1;
    return lane_is_real(carried->type) || recurrence->op->scale != VALUE_MULTIPLY;
}

/* ---- The pass that finds totals ---- */

static bool find_needed(Stmt *stmt, void *data)
{
    GPtrArray *needed = data;
    g_autoptr(Arena) arena = arena_new();
    Block alone = block_of(arena, stmt);
    GPtrArray *written = variables_written(arena, alone);
    bool matters = false;

    for (guint i = 0; i < written->len; i++)
        matters |= list_has(needed, written->pdata[i]);
    if (matters && stmt->kind == STMT_IF)
        alone = block_of(
            arena, stmt_if(arena, stmt, stmt->branch.condition, NO_STATEMENTS, NO_STATEMENTS));

    GPtrArray *read = variables_read(arena, alone);

    for (guint i = 0; matters && i < read->len; i++)
        if (((const Symbol *)read->pdata[i])->rank == 0)
            list_include(needed, read->pdata[i]);
    return matters;
}

static Block slice(Arena *arena, Block block, const GPtrArray *needed)
{
    Block kept = NO_STATEMENTS;

    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        if (stmt->kind == STMT_ASSIGN && list_has(needed, stmt->assign.target->symbol)) {
            block_add(arena, &kept, stmt_copy(arena, stmt, NULL, NULL));
        } else if (stmt->kind == STMT_IF) {
            Block then = slice(arena, stmt->branch.then, needed);
            Block otherwise = slice(arena, stmt->branch.otherwise, needed);

            if (then.count + otherwise.count > 0)
                block_add(arena, &kept,
                          stmt_if(arena, stmt, stmt->branch.condition, then, otherwise));
        }
    }
    return kept;
}

GPtrArray *pieces_totalled(Arena *arena, const VectorLoop *vector)
{
    GPtrArray *totalled = arena_list(arena);

    for (guint i = 0; i < vector->trip->carried->len; i++) {
        const Value *carried = vector->trip->carried->pdata[i];

        if (passage_of(vector, carried) == TOTALLED)
            g_ptr_array_add(totalled, (Symbol *)carried->symbol);
    }
    return totalled;
}

/* None if the totals depend on other carried scalars, or on what the loop stores. */
Block pieces_totals_body(Arena *arena, const VectorLoop *vector)
{
    const Trip *trip = vector->trip;
    Block body = trip->loop->loop.body;
    GPtrArray *needed = pieces_totalled(arena, vector), *stored = arena_list(arena);

    if (block_has(body, STMT_CYCLE) || block_has(body, STMT_SELECT) || trip->structured)
        return NO_STATEMENTS;
    for (guint i = 0; i < trip->carried->len; i++) {
        const Value *carried = trip->carried->pdata[i];

        if (!list_has(needed, carried->symbol))
            continue;
        for (guint j = 0; j < trip->carried->len; j++)
            if (j != i && values_from(trip->graph, trip->carried->pdata[j])[carried->next->id])
                return NO_STATEMENTS;
    }
    for (guint before = 0; before != needed->len;) {
        before = needed->len;
        block_walk(body, find_needed, needed);
    }
    Block kept = slice(arena, body, needed);
    GArray *accesses = accesses_of(arena, body);

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (access->variable->rank > 0 && access->write)
            list_include(stored, access->variable);
        else if (access->variable->rank > 0 && !expr_is_invariant(access->expr, stored))
            return NO_STATEMENTS;
    }
    return kept;
}

/* Whether a piece can be run again, if need be from a copy of what it overwrites. A light loop
 * would spend more on the copy than threads save. */
static bool can_repeat(const VectorLoop *vector)
{
    const GPtrArray *stores = vector->schedule.overwriting;

    for (guint i = 0; i < stores->len; i++) {
        const Value *store = stores->pdata[i];

        if (store->reference->layout > LAYOUT_STRIDED || !value_is(store->operands[0], 1) ||
            vector->trip->structured || vector->cycles < WORTH_COPYING * stores->len)
            return false;
    }
    return true;
}

bool pieces_possible(const VectorLoop *vector, const PlanOptions *options)
{
    const Trip *trip = vector->trip;
    Arena *arena = trip->graph->arena;
    bool guesses = false, totals = false;
    int64_t trips = 0;

    if (!(vector->schedule.independent || (vector->schedule.overhang && trip->carried->len == 0)) ||
        (trip->bail && !vector->contest) ||
        !expr_is_invariant(trip->loop->loop.first, trip->written) ||
        !expr_is_invariant(trip->loop->loop.last, trip->written) ||
        (expr_integer_value(affine_simplify(arena, loop_trips(arena, &trip->loop->loop)), &trips) &&
         (double)trips * vector->cycles < WORTH_THREADS))
        return false;
    for (guint i = 0; i < trip->carried->len; i++) {
        const Value *carried = trip->carried->pdata[i];
        const Recurrence *recurrence = vector_recurrence(vector, carried);
        Passage passage = passage_of(vector, carried);

        if (passage == GUESSED && (!may_forget(vector, carried) || passage_steers(vector, carried)))
            return false;
        if (passage == FOLDED && is_tested_last(recurrence))
            return false;
        guesses |= passage == GUESSED;
        totals |= passage == TOTALLED;
    }
    if (totals)
        return !guesses && pieces_totals_body(arena, vector).count > 0;
    return !guesses || (can_repeat(vector) && !options->trapping);
}
