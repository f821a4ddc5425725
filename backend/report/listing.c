/* The dependences that a report shows. */
#include "backend/report/listing.h"

#include "analysis/flow.h"
#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"

#include <inttypes.h>
#include <string.h>

/* ---- Listing ---- */

static int compare_accesses(const Access *a, const Access *b)
{
    uint32_t x = access_span(a).start, y = access_span(b).start;

    return x != y ? (x > y) - (x < y) : g_strcmp0(a->variable->name, b->variable->name);
}

static int compare_dependences(const void *first, const void *second)
{
    const Dependence *a = *(const Dependence *const *)first,
                     *b = *(const Dependence *const *)second;
    int order = (int)a->kind - (int)b->kind;

    if (order == 0)
        order = compare_accesses(a->source, b->source);
    if (order == 0)
        order = compare_accesses(a->sink, b->sink);
    for (int i = 0; order == 0 && i < MIN(a->depth, b->depth); i++)
        order = (int)a->levels[i].direction - (int)b->levels[i].direction;
    return order;
}

/* Making loops of array syntax, or blocks of GOTOs, may add a variable, or repeat a reference. */
static bool is_in_source(const Dependence *dep)
{
    bool same_trip = true;

    for (int i = 0; i < dep->depth; i++)
        same_trip &= dep->levels[i].direction == DIR_EQUAL;
    return !dep->sink->variable->made && access_span(dep->source).file &&
           access_span(dep->sink).file &&
           !(dep->kind == DEP_INPUT && same_trip && dep->source != dep->sink &&
             compare_accesses(dep->source, dep->sink) == 0);
}

static int compare_kinds(const void *first, const void *second)
{
    return (int)(*(const Dependence *const *)first)->kind -
           (int)(*(const Dependence *const *)second)->kind;
}

static void drop_repeats(GPtrArray *sorted)
{
    guint kept = 0;

    for (guint i = 0; i < sorted->len; i++)
        if (kept == 0 || compare_dependences(&sorted->pdata[kept - 1], &sorted->pdata[i]) != 0)
            sorted->pdata[kept++] = sorted->pdata[i];
    g_ptr_array_set_size(sorted, (int)kept);
}

/* An assignment or a call always counts; any other statement, if it has a telling dependence. */
static bool number_statement(Stmt *stmt, void *data)
{
    const Listing *listing = data;

    if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_CALL ||
        g_hash_table_contains(listing->numbers, stmt)) {
        g_ptr_array_add(listing->statements, stmt);
        g_hash_table_insert(listing->numbers, stmt, GUINT_TO_POINTER(listing->statements->len));
    }
    return true;
}

/* That a scalar, or one reference, is read again tells a reader nothing. */
static bool is_telling(const Dependence *dep)
{
    return dep->kind != DEP_INPUT || (dep->source->variable->rank > 0 && dep->source != dep->sink);
}

const Listing *listing_of(const Region *region, const Stmt *loop, Wording wording)
{
    Arena *arena = region->arena;
    const DepGraph *graph = dependences_of(region, loop, DEPS_SCALARS | DEPS_INPUT | DEPS_PATIENT);
    GPtrArray *indices = block_counters(arena, region->body), *listed = arena_list(arena);
    Listing listing = {region,
                       loop,
                       wording,
                       listed,
                       value_flows(region, graph->edges),
                       arena_map(arena),
                       arena_list(arena),
                       graph->over_budget};

    for (guint i = 0; i < graph->edges->len; i++) {
        const Dependence *dep = graph->edges->pdata[i];

        if (list_has(indices, dep->source->variable) ||
            (wording == AS_WRITTEN && !is_in_source(dep)))
            continue;
        g_ptr_array_add(listed, (void *)dep);
        if (is_telling(dep)) {
            g_hash_table_add(listing.numbers, (void *)dep->source->stmt);
            g_hash_table_add(listing.numbers, (void *)dep->sink->stmt);
        }
    }
    g_ptr_array_sort(listed, wording == AS_WRITTEN ? compare_dependences : compare_kinds);
    if (wording == AS_WRITTEN)
        drop_repeats(listed);
    block_walk(loop->loop.body, number_statement, &listing);
    return arena_copy(arena, &listing, sizeof listing);
}

static bool lies_within(const Dependence *dep, const Stmt *loop)
{
    for (int i = 0; i < dep->depth && dep->levels[i].loop != loop; i++)
        if (!(dep->levels[i].direction & DIR_EQUAL))
            return false;
    return dep_level(dep, loop);
}

GPtrArray *listing_within(const Listing *listing, const Stmt *loop, unsigned kinds)
{
    GPtrArray *within = arena_list(listing->region->arena);

    for (guint i = 0; i < listing->dependences->len; i++) {
        Dependence *dep = listing->dependences->pdata[i];

        if ((kinds ? kinds & 1U << dep->kind : is_telling(dep)) && lies_within(dep, loop))
            g_ptr_array_add(within, dep);
    }
    return within;
}

bool listing_has_flow(const Listing *listing, const Dependence *dep)
{
    return g_hash_table_contains(listing->flows, dep);
}

int listing_number(const Listing *listing, const Stmt *stmt)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(listing->numbers, stmt));
}

/* ---- In words ---- */

const char *listing_reference(const Listing *listing, const Access *access)
{
    return (listing->wording == AS_WRITTEN ? access_spelling : access_text)(listing->region->arena,
                                                                            access);
}

const char *listing_statement(const Listing *listing, const Stmt *stmt)
{
    Arena *arena = listing->region->arena;

    if (listing->wording == AS_WRITTEN && stmt->span.file)
        return span_text(arena, stmt->span);

    Stmt *alone = stmt_rewrite(arena, stmt, NULL, NULL);
    GString *text = arena_string(arena);

    alone->label = 0;
    alone->comments = NULL;
    if (alone->kind == STMT_DO)
        alone->loop.independent = false;
    for (int i = 0; stmt_block(alone, i); i++)
        *stmt_block(alone, i) = NO_STATEMENTS;
    fortran_print_block(text, block_of(arena, alone), 0);
    return g_string_truncate(text, strcspn(text->str, "\n"))->str;
}

const char *direction_sign(Direction direction)
{
    return direction == DIR_LESS      ? "<"
           : direction == DIR_EQUAL   ? "="
           : direction == DIR_GREATER ? ">"
                                      : "*";
}

const char *directions_text(Arena *arena, const Dependence *dep)
{
    GString *text = arena_string(arena);

    for (int i = 0; i < dep->depth; i++)
        g_string_append_printf(text, "%s%s", i == 0 ? "(" : ", ",
                               direction_sign(dep->levels[i].direction));
    return g_string_append_c(text, ')')->str;
}

const char *distances_text(Arena *arena, const Dependence *dep, bool signs)
{
    GString *text = arena_string(arena);

    for (int i = 0; i < dep->depth; i++) {
        const DepLevel *level = &dep->levels[i];

        g_string_append(text, i == 0 ? "(" : ", ");
        if (level->constant)
            g_string_append_printf(text, "%" PRId64, level->distance);
        else
            g_string_append(text, signs ? direction_sign(level->direction) : "?");
    }
    return g_string_append_c(text, ')')->str;
}

const char *const *plan_names(Arena *arena, PlanKind plan)
{
    static const char *const all[] = {"vector", "threads", "scan"};
    const char **names = NEW_ARRAY(arena, const char *, G_N_ELEMENTS(all) + 1);

    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(all); i++)
        if (plan & (1 << i))
            names[count++] = all[i];
    return names;
}
