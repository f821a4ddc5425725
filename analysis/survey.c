/* Indexes of a unit's body: where each statement stands, and who touches each variable. */
#include "analysis/survey.h"

#include "frontend/build.h"
#include "frontend/walk.h"

/* ---- Places ---- */

typedef struct Spot {
    const Stmt *stmt;
    const struct Spot *outer; /* NULL in the unit's body itself */
    int block, place;         /* which block of the outer statement, and where in it */
} Spot;

typedef struct {
    GHashTable *spots; /* Stmt to Spot */
    GHashTable *loops; /* an offset in the source to the Spots of the DO loops that start there */
} Layout;

static void lay_out(Arena *arena, Layout *layout, Block block, const Spot *outer, int which)
{
    for (int i = 0; i < block.count; i++) {
        Stmt *stmt = block.items[i];
        Spot *spot = arena_copy(arena, &(Spot){stmt, outer, which, i}, sizeof *spot);
        void *start = GUINT_TO_POINTER(stmt->span.start);

        g_hash_table_insert(layout->spots, stmt, spot);
        if (stmt->kind == STMT_DO) {
            if (!g_hash_table_contains(layout->loops, start))
                g_hash_table_insert(layout->loops, start, arena_list(arena));
            g_ptr_array_add(g_hash_table_lookup(layout->loops, start), spot);
        }
        for (int k = 0; stmt_block(stmt, k); k++)
            lay_out(arena, layout, *stmt_block(stmt, k), spot, k);
    }
}

static const Layout *layout_of(Facts *facts, const Unit *unit)
{
    Layout *layout = g_hash_table_lookup(facts->layouts, unit);

    if (!layout) {
        layout = NEW(facts->arena, Layout);
        *layout = (Layout){arena_map(facts->arena), arena_map(facts->arena)};
        lay_out(facts->arena, layout, unit->body, NULL, 0);
        g_hash_table_insert(facts->layouts, (void *)unit, layout);
    }
    return layout;
}

static bool stands_in(const Spot *spot, const Block *block)
{
    return block && spot->place < block->count && block->items[spot->place] == spot->stmt;
}

/* The body may have been changed since it was laid out. */
static bool is_current(const Unit *unit, const Spot *spot)
{
    return spot->outer ? is_current(unit, spot->outer) &&
                             stands_in(spot, stmt_block(spot->outer->stmt, spot->block))
                       : stands_in(spot, &unit->body);
}

int survey_place(Facts *facts, const Unit *unit, Block block, const Stmt *stmt)
{
    const Spot *spot = g_hash_table_lookup(layout_of(facts, unit)->spots, stmt);

    if (!spot || !is_current(unit, spot))
        return block_place(block, stmt);
    while (spot && !stands_in(spot, &block))
        spot = spot->outer;
    return spot ? spot->place : -1;
}

GPtrArray *survey_ancestors(Arena *arena, Facts *facts, const Unit *unit, const Stmt *stmt)
{
    GPtrArray *ancestors = arena_list(arena);
    const Block *block = &unit->body;

    for (int next = 0; block;) {
        int place = survey_place(facts, unit, *block, stmt);

        if (place >= 0 && block->items[place] == stmt)
            break;
        if (place >= 0) {
            g_ptr_array_add(ancestors, block->items[place]);
            next = 0;
        }
        block = ancestors->len ? stmt_block(ancestors->pdata[ancestors->len - 1], next++) : NULL;
    }
    return ancestors;
}

static bool runs_seldom(const Spot *spot)
{
    return spot->stmt->seldom || (spot->outer && runs_seldom(spot->outer));
}

const GPtrArray *survey_loops_at(Arena *arena, Facts *facts, const Unit *unit, Span span)
{
    const GPtrArray *spots =
        g_hash_table_lookup(layout_of(facts, unit)->loops, GUINT_TO_POINTER(span.start));
    GPtrArray *loops = arena_list(arena);

    for (guint i = 0; spots && i < spots->len; i++) {
        const Spot *spot = spots->pdata[i];

        if (!runs_seldom(spot) && spot->stmt->span.file == span.file)
            g_ptr_array_add(loops, (void *)spot->stmt);
    }
    return loops;
}

/* ---- Accesses ---- */

typedef struct {
    Arena *arena;
    GHashTable *lists; /* Symbol to its array of Access */
} Uses;

static GArray *uses_of(const Uses *uses, const Symbol *variable)
{
    if (!g_hash_table_contains(uses->lists, variable))
        g_hash_table_insert(uses->lists, (void *)variable,
                            arena_array(uses->arena, sizeof(Access)));
    return g_hash_table_lookup(uses->lists, variable);
}

static void file_access(const Access *access, void *uses)
{
    g_array_append_val(uses_of(uses, access->variable), *access);
}

const GArray *survey_accesses(Facts *facts, const Unit *unit, const Symbol *variable)
{
    Uses uses = {facts->arena, g_hash_table_lookup(facts->uses, unit)};

    if (!uses.lists) {
        uses.lists = arena_map(facts->arena);
        block_walk_accesses(unit->body, file_access, &uses);
        g_hash_table_insert(facts->uses, (void *)unit, uses.lists);
    }
    return uses_of(&uses, variable);
}

/* Empty if `block` does not hold them all. */
static Block stretch_in(Facts *facts, const Unit *unit, Block block, const GArray *accesses,
                        const Stmt *stmt)
{
    if (accesses->len == 0)
        return NO_STATEMENTS;

    const Stmt *earliest = g_array_index(accesses, Access, 0).stmt;
    const Stmt *latest = g_array_index(accesses, Access, accesses->len - 1).stmt;
    int first = survey_place(facts, unit, block, earliest);
    int last = survey_place(facts, unit, block, latest);
    int own = stmt ? survey_place(facts, unit, block, stmt) : first;

    if (first < 0 || last < 0 || own < 0)
        return NO_STATEMENTS;
    return block_slice(block, MIN(first, own), MAX(last, own) + 1);
}

Block survey_stretch(Facts *facts, const Unit *unit, const Symbol *variable, const Stmt *stmt)
{
    const GArray *accesses = survey_accesses(facts, unit, variable);
    Block stretch = stretch_in(facts, unit, unit->body, accesses, stmt);

    return stretch.count == 0 && accesses->len > 0 ? unit->body : stretch;
}

Block survey_nearby(Facts *facts, const Unit *unit, const Symbol *variable, const Stmt *stmt)
{
    const Spot *spot = g_hash_table_lookup(layout_of(facts, unit)->spots, stmt);

    if (!spot || !is_current(unit, spot))
        return NO_STATEMENTS;
    return stretch_in(facts, unit,
                      spot->outer ? *stmt_block(spot->outer->stmt, spot->block) : unit->body,
                      survey_accesses(facts, unit, variable), stmt);
}
