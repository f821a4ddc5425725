/* What is computed once for a program. */
#include "analysis/facts.h"

#include "analysis/access.h"
#include "analysis/effects.h"
#include "analysis/integer/solver.h"
#include "analysis/memo.h"
#include "frontend/build.h"
#include "frontend/part.h"

static void add_pointers(GPtrArray *list, const Symbol *variable)
{
    if (variable->pointer)
        g_ptr_array_add(list, (void *)variable);
    for (guint i = 0; !variable->pointer && variable->parts && i < variable->parts->len; i++)
        add_pointers(list, variable->parts->pdata[i]);
}

/* An unknown procedure reaches all of COMMON and every target, and may call a RECURSIVE caller
 * again. */
static void assume_the_worst(Arena *arena, const Unit *unit)
{
    Effects *unknown = NEW(arena, Effects);

    unknown->opaque = true;
    unknown->reads = unknown->writes = arena_list(arena);
    for (guint i = 0; i < unit->symbols->len; i++) {
        Symbol *symbol = unit->symbols->pdata[i];

        if (symbol->kind == SYMBOL_PROCEDURE)
            symbol->effects = unknown;
        else if (symbol_in_common(symbol) || (unit->recursive && symbol->saved) || symbol->target)
            g_ptr_array_add(unknown->reads, symbol);
        else
            add_pointers(unknown->reads, symbol);
    }
}

static void list_storages_of(const Unit *callee, const Unit *caller, GHashTable *known)
{
    for (guint i = 0; i < callee->storages->len; i++) {
        Storage *storage = callee->storages->pdata[i];

        if (storage->owner && g_hash_table_add(known, storage)) {
            g_ptr_array_add(caller->storages, storage);
            g_ptr_array_extend(caller->symbols, storage->members, NULL, NULL);
        }
    }
}

/* Gives a unit the variables of modules and hosts that the procedures which it calls have, so that
 * it can name all that they do, and take in their statements. */
static void list_reached_variables(const Facts *facts, const Unit *unit, GHashTable *listed,
                                   int depth)
{
    g_autoptr(GHashTable) known = NULL;

    if (depth > DEEPEST_CALLS || !g_hash_table_add(listed, (void *)unit))
        return;
    for (guint i = 0; i < unit->symbols->len; i++) {
        const Symbol *symbol = unit->symbols->pdata[i];
        const Unit *callee = symbol->interface ? facts_callee(facts, symbol) : NULL;

        if (!callee)
            continue;
        list_reached_variables(facts, callee, listed, depth + 1);
        if (!known) {
            known = g_hash_table_new(NULL, NULL);
            for (guint k = 0; k < unit->storages->len; k++)
                g_hash_table_add(known, unit->storages->pdata[k]);
        }
        list_storages_of(callee, unit, known);
    }
}

/* Empties all that a change to statements would outdate. What is learnt next goes in `arena`. */
static void forget_statements(Facts *facts, Arena *arena)
{
    facts->arena = arena;
    facts->liveness = arena_map(arena);
    facts->written = arena_map(arena);
    facts->layouts = arena_map(arena);
    facts->uses = arena_map(arena);
    facts->domains = memo_new(arena);
    facts->vectors = memo_new(arena);
}

Facts *facts_new(Arena *arena, const Program *program)
{
    Facts *facts = NEW(arena, Facts);

    forget_statements(facts, arena);
    facts->program = program;
    facts->summaries = arena_map(arena);
    facts->summarized = arena_map(arena);
    facts->solver = solver_new(arena);
    facts->units = arena_text_map(arena);
    for (guint i = 0; i < program->units->len; i++) {
        Unit *unit = program->units->pdata[i];
        const char *label = ((const Entry *)unit->entries->pdata[0])->label;
        const char *name = label ? label : unit->name;

        /* Of two with one name, either might be linked. */
        if (unit->kind == UNIT_SUBROUTINE || unit->kind == UNIT_FUNCTION)
            g_hash_table_insert(facts->units, (void *)name,
                                g_hash_table_contains(facts->units, name) ? NULL : unit);
    }

    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);

    for (guint i = 0; i < program->units->len; i++) {
        list_reached_variables(facts, program->units->pdata[i], listed, 0);
        assume_the_worst(arena, program->units->pdata[i]);
    }
    return facts;
}

Facts *facts_for_trial(Arena *arena, const Facts *facts)
{
    Facts *trial = arena_copy(arena, facts, sizeof *facts);

    forget_statements(trial, arena);
    return trial;
}

const Unit *facts_callee(const Facts *facts, const Symbol *procedure)
{
    if (procedure->kind != SYMBOL_PROCEDURE || procedure->dummy)
        return NULL;
    return g_hash_table_lookup(facts->units, procedure->label ? procedure->label : procedure->name);
}

const GPtrArray *facts_written(Facts *facts, const Unit *unit)
{
    GPtrArray *written = g_hash_table_lookup(facts->written, unit);

    if (written)
        return written;
    written = variables_written(facts->arena, unit->body);
    for (guint i = written->len; i-- > 0;) {
        const Symbol *variable = written->pdata[i];

        if (symbol_is_bound(variable) ||
            (!symbol_root(variable)->dummy && !symbol_root(variable)->storage))
            g_ptr_array_remove_index(written, i);
    }
    g_hash_table_insert(facts->written, (void *)unit, written);
    return written;
}
