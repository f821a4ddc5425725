/* Summaries of what procedures read and write, made from the leaves of the call graph upwards. */
#include "analysis/summary.h"

#include "analysis/access.h"
#include "analysis/hull.h"
#include "analysis/liveness.h"
#include "analysis/private.h"
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/walk.h"

#include <string.h>

/* Bytes of a COMMON block. */
typedef struct {
    const char *common;
    int64_t start, end;
    bool write, array;
} Stretch;

typedef struct {
    bool complete; /* false while it is being made, and if what it touches is unknown */
    bool side_effects;
    bool uses_pointers; /* or whole structures, which may hold some */
    int count;
    ArgumentEffect *arguments;
    GArray *stretches;
} Summary;

static void add_stretch(GArray *stretches, Stretch stretch)
{
    for (guint i = 0; i < stretches->len; i++) {
        const Stretch *known = &g_array_index(stretches, Stretch, i);

        if (known->start <= stretch.start && stretch.end <= known->end &&
            known->write == stretch.write && strcmp(known->common, stretch.common) == 0)
            return;
    }
    g_array_append_val(stretches, stretch);
}

/* Whether one call may see what another leaves in the local. */
static bool keeps_state(Facts *facts, const Unit *unit, const Symbol *local)
{
    if (local->saved || local->initial)
        return true;
    if (!local->storage)
        return local->rank > 0 &&
               symbol_elements(local) * type_size(local->type) > LARGEST_ON_STACK &&
               live_on_entry(facts, unit, local);
    for (guint i = 0; i < local->storage->members->len; i++) {
        const Symbol *member = local->storage->members->pdata[i];

        if (member->saved || member->initial)
            return true;
    }
    return local->storage->size > LARGEST_ON_STACK;
}

static void note_variables(Facts *facts, const Unit *unit, Summary *summary, bool write)
{
    g_autoptr(Arena) scratch = arena_new();
    const GPtrArray *variables = (write ? variables_written : variables_read)(scratch, unit->body);

    for (guint i = 0; i < variables->len; i++) {
        const Symbol *variable = symbol_root(variables->pdata[i]);

        summary->side_effects |= variable->threadprivate;
        summary->uses_pointers |= symbol_is_through_pointer(variables->pdata[i]) ||
                                  ((const Symbol *)variables->pdata[i])->type.base == TYPE_DERIVED;
        if (symbol_in_common(variable))
            add_stretch(summary->stretches,
                        (Stretch){variable->storage->common, variable->offset,
                                  storage_end(variable), write, variable->rank > 0});
        else if (write && !variable->dummy && !variable->result)
            summary->side_effects = summary->side_effects || keeps_state(facts, unit, variable);
        for (int j = 0; j < summary->count; j++)
            if (summary->arguments[j].dummy == variable)
                *(write ? &summary->arguments[j].written : &summary->arguments[j].read) = true;
    }
}

/* Whether the declarations read the variable, for a bound or a length. */
static bool is_read_on_entry(const Unit *unit, const Symbol *variable)
{
    for (guint i = 0; i < unit->symbols->len; i++) {
        const Symbol *symbol = unit->symbols->pdata[i];

        if (expr_mentions(symbol->type.length, variable))
            return true;
        for (int j = 0; symbol->dimensions && j < symbol->rank; j++)
            if (expr_mentions(symbol->dimensions[j].lower, variable) ||
                expr_mentions(symbol->dimensions[j].upper, variable))
                return true;
    }
    return false;
}

static void refine_argument(Facts *facts, const Unit *unit, ArgumentEffect *argument)
{
    const Symbol *dummy = argument->dummy;

    /* On entry, INTENT(OUT) may release these or give them their default values. */
    if (symbol_is_dynamic(dummy) || dummy->type.base == TYPE_DERIVED) {
        argument->read = true;
        argument->written |= dummy->intent == INTENT_OUT;
        return;
    }
    if (dummy->type.base != TYPE_CHARACTER && !dummy->assumed_shape &&
        (argument->read || argument->written)) {
        if (argument->read && argument->written)
            argument->read = dummy->rank > 0
                                 ? array_is_exposed(facts, unit, unit->body, NULL, dummy)
                                 : read_before_written(unit->body, dummy);
        find_hull(facts, unit, argument);
    }
    argument->written &= !dummy->by_value;
    argument->filled &= !dummy->by_value;
    argument->read = argument->read || dummy->by_value || is_read_on_entry(unit, dummy);
}

static const Summary *summary_of(Facts *facts, const Symbol *procedure, int depth);

/* Takes in what the unit's own callees do to COMMON blocks that it may not declare. */
static bool include_callees(Facts *facts, const Unit *unit, Summary *summary, int depth)
{
    for (guint i = 0; i < unit->symbols->len; i++) {
        const Symbol *symbol = unit->symbols->pdata[i];

        if (symbol->kind != SYMBOL_PROCEDURE)
            continue;

        const Summary *callee = summary_of(facts, symbol, depth + 1);

        if (!callee || !callee->complete)
            return false;
        for (guint j = 0; j < callee->stretches->len; j++)
            add_stretch(summary->stretches, g_array_index(callee->stretches, Stretch, j));
    }
    return true;
}

/* NULL if the procedure is not the program's. */
static const Summary *summary_of(Facts *facts, const Symbol *procedure, int depth)
{
    const Unit *unit = facts_callee(facts, procedure);
    Summary *summary = unit ? g_hash_table_lookup(facts->summaries, unit) : NULL;

    if (summary || !unit)
        return summary;
    summary = NEW(facts->arena, Summary);
    summary->stretches = arena_array(facts->arena, sizeof(Stretch));
    g_hash_table_insert(facts->summaries, (void *)unit, summary);
    if (unit->entries->len > 1 || depth > DEEPEST_CALLS ||
        !include_callees(facts, unit, summary, depth))
        return summary;

    const GPtrArray *dummies = ((const Entry *)unit->entries->pdata[0])->dummies;

    summarize_callees(facts, unit);
    summary->count = (int)dummies->len;
    summary->arguments = NEW_ARRAY(facts->arena, ArgumentEffect, summary->count);
    for (int i = 0; i < summary->count; i++)
        summary->arguments[i].dummy = dummies->pdata[i];
    summary->side_effects |= block_find(unit->body, stmt_acts_beyond_variables) != NULL;
    note_variables(facts, unit, summary, false);
    note_variables(facts, unit, summary, true);
    for (int i = 0; i < summary->count; i++)
        if (summary->arguments[i].dummy)
            refine_argument(facts, unit, &summary->arguments[i]);
    summary->complete = !summary->uses_pointers;
    return summary;
}

/* Lists the caller's variables in the stretch. False if they do not account for all of it. */
static bool name_stretch(const Unit *caller, Stretch stretch, GPtrArray *variables)
{
    for (guint i = 0; i < caller->storages->len; i++) {
        const Storage *storage = caller->storages->pdata[i];

        if (!storage->common || strcmp(storage->common, stretch.common) != 0)
            continue;
        for (guint j = 0; j < storage->members->len; j++) {
            const Symbol *member = storage->members->pdata[j];

            if (member->offset < stretch.end && stretch.start < storage_end(member))
                list_include(variables, member);
        }
        return stretch.end <= storage->size;
    }
    return false;
}

static bool has_dummy_array(const Unit *unit)
{
    for (guint i = 0; i < unit->symbols->len; i++) {
        const Symbol *symbol = unit->symbols->pdata[i];

        if (symbol->dummy && symbol->rank > 0)
            return true;
    }
    return false;
}

/* Even reading an array that the caller cannot name is opaque if that may be one of the caller's
 * dummies, since no run-time test could then tell. */
static const Effects *effects_in(Arena *arena, const Unit *caller, const Summary *summary)
{
    Effects *effects = NEW(arena, Effects);

    *effects = (Effects){summary->side_effects, summary->count, summary->arguments,
                         arena_list(arena), arena_list(arena)};
    for (guint i = 0; i < summary->stretches->len; i++) {
        Stretch stretch = g_array_index(summary->stretches, Stretch, i);

        if (!name_stretch(caller, stretch, stretch.write ? effects->writes : effects->reads))
            effects->opaque |= stretch.write || (stretch.array && has_dummy_array(caller));
    }
    return effects;
}

/* All that an interface tells of a PURE procedure: it may read whatever an unknown one could reach.
 * NULL if it could store through a pointer. */
static const Effects *effects_of_pure(Arena *arena, const Symbol *procedure)
{
    const GPtrArray *dummies = procedure->interface->dummies;
    ArgumentEffect *arguments = NEW_ARRAY(arena, ArgumentEffect, dummies->len);
    Effects *effects = NEW(arena, Effects);

    for (guint i = 0; i < dummies->len; i++) {
        const Symbol *dummy = dummies->pdata[i];

        if (!dummy || dummy->kind != SYMBOL_VARIABLE || dummy->pointer ||
            dummy->type.base == TYPE_DERIVED)
            return NULL;

        const Expr *alone = dummy->rank == 0 ? expr_integer(arena, INTEGER_TYPE, 0) : NULL;
        bool written =
            !procedure->interface->result && dummy->intent != INTENT_IN && !dummy->by_value;

        arguments[i] = (ArgumentEffect){dummy, true, written, false, alone, alone};
    }
    *effects = (Effects){false, (int)dummies->len, arguments, procedure->effects->reads,
                         arena_list(arena)};
    return effects;
}

void summarize_callees(Facts *facts, const Unit *unit)
{
    if (!g_hash_table_add(facts->summarized, (void *)unit))
        return;
    for (guint i = 0; i < unit->symbols->len; i++) {
        Symbol *symbol = unit->symbols->pdata[i];
        const Summary *summary = summary_of(facts, symbol, 1);
        const Effects *effects = NULL;

        if (summary && summary->complete)
            effects = effects_in(facts->arena, unit, summary);
        else if (!summary && symbol->effects && symbol->interface && symbol->interface->pure)
            effects = effects_of_pure(facts->arena, symbol);
        symbol->effects = effects ? effects : symbol->effects;
    }
}
