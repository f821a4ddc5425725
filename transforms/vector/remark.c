#include "transforms/vector/remark.h"

#include "frontend/build.h"
#include "transforms/vector/describe.h"
#include "transforms/vector/passage.h"

/* The textbook's name for what a recurrence needs. */
static const char *cure_of(const Recurrence *recurrence)
{
    if (recurrence->counted)
        return "pack";
    if (recurrence->reduction)
        return "reduction";
    if (recurrence_sole_operation(recurrence) != VALUE_CARRIED ||
        recurrence->op->scale == VALUE_AND)
        return "cascade";
    return "cyclic-reduction";
}

static bool guesses(const VectorLoop *vector)
{
    for (guint i = 0; i < vector->trip->carried->len; i++)
        if (passage_of(vector, vector->trip->carried->pdata[i]) == GUESSED)
            return true;
    return false;
}

static bool was_rewritten(const Region *region, const Stmt *loop)
{
    for (guint i = 0; i < region->applied->len; i++)
        if (((const Applied *)region->applied->pdata[i])->loop == stmt_source(loop))
            return true;
    return false;
}

static const char *explain(Arena *arena, const VectorLoop *vector, bool rewritten)
{
    GString *text = arena_string(arena);

    if (!vector->vectors)
        return arena_printf(arena, "threads take pieces of it%s; it has no vectors, as %s",
                            guesses(vector) ? " from a guess, and redo those where that was wrong"
                                            : "",
                            vector->obstacle.reason);
    for (guint i = 0; i < vector->recurrences->len; i++) {
        const Recurrence *recurrence = vector_recurrence_at(vector, i);

        g_string_append_printf(text, "%s is %s; ", recurrence_name(arena, recurrence),
                               recurrence->counted            ? "a count of packed elements"
                               : recurrence->reduction        ? "a reduction"
                               : recurrence_guard(recurrence) ? "a guarded scan"
                                                              : "a scan");
    }
    if (vector->trip->bail)
        g_string_append_printf(text, "the scalar loop takes the trips near %s; ",
                               vector->trip->exits ? "the exit" : "a new extremum");
    g_string_append_printf(text, "%s dependence runs forward%s",
                           text->len > 0 ? "every other"
                           : rewritten   ? "once it is rewritten, every"
                                         : "every",
                           vector->schedule.condition ? ", as a test at run time shows" : "");
    if (vector->schedule.trusting)
        g_string_append(text, ", on the word of its directive");
    return text->str;
}

static bool expands(const VectorLoop *vector)
{
    for (guint i = 0; i < vector->trip->privates->len; i++)
        if (!((const Symbol *)vector->trip->privates->pdata[i])->temporary)
            return !vector->trip->structured;
    for (guint i = 0; i < vector->trip->carried->len; i++) {
        const Value *carried = vector->trip->carried->pdata[i];

        if (!vector_recurrence(vector, carried) && !carried->symbol->temporary)
            return true;
    }
    return false;
}

void vector_remark(Region *region, Remark *remark, const Stmt *loop, const VectorLoop *vector)
{
    if (expands(vector))
        region_record(region, loop, "expand");
    for (guint i = 0; i < vector->recurrences->len; i++) {
        const Recurrence *recurrence = vector_recurrence_at(vector, i);

        if (vector->vectors || recurrence_sole_operation(recurrence) != VALUE_CARRIED) {
            region_record(region, loop, cure_of(recurrence));
            remark->plan |= PLAN_SCAN;
        }
    }
    /* A vector loop's reason is not to be displaced by that of a part which only has threads. */
    if (vector->vectors || !(remark->plan & PLAN_VECTOR)) {
        remark->reason = explain(region->arena, vector, was_rewritten(region, loop));
        remark->blame = vector->obstacle.blame;
    }
    remark->plan |= (vector->vectors ? PLAN_VECTOR : 0) | (vector->threads ? PLAN_THREADS : 0);
}
