/* The flow of values in a sweep. Each statement runs for all trips before the next, so a read gets
 * its values from the latest earlier statement that writes them. */
#include "backend/machines/placement/sweep.h"

#include "frontend/branch.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loops.h"

#include <stdlib.h>

static bool note_order(Stmt *stmt, void *orders)
{
    return g_hash_table_insert(orders, stmt, GINT_TO_POINTER(g_hash_table_size(orders)));
}

GHashTable *statement_orders(Arena *arena, Block body)
{
    GHashTable *orders = arena_map(arena);

    block_walk(body, note_order, orders);
    return orders;
}

typedef struct {
    const Region *region;
    Sweep *sweep;
    GHashTable *of_statement; /* from a Stmt to the list of its References */
    GHashTable *writers;      /* from a Reference that reads to those that it depends on */
} Builder;

static Reference *reference_of(const Builder *builder, const Access *access)
{
    const GPtrArray *list = g_hash_table_lookup(builder->of_statement, access->stmt);

    for (guint i = 0; list && i < list->len; i++) {
        Reference *reference = list->pdata[i];

        if (reference->write == access->write && expr_equal(reference->expr, access->expr))
            return reference;
    }
    return NULL;
}

static void gather_references(const Builder *builder)
{
    Arena *arena = builder->region->arena;
    Block body = builder->sweep->loop->loop.body;
    GHashTable *orders = statement_orders(arena, body);

    for (int site = 0; site < body.count; site++) {
        const GArray *accesses = accesses_of(arena, block_slice(body, site, site + 1));

        for (guint i = 0; i < accesses->len; i++) {
            const Access *access = &g_array_index(accesses, Access, i);
            Reference reference = {access->expr, access->stmt, access->write,
                                   GPOINTER_TO_INT(g_hash_table_lookup(orders, access->stmt)),
                                   .site = site};

            if (access->variable->rank == 0 || reference_of(builder, access))
                continue;

            Reference *kept = arena_copy(arena, &reference, sizeof reference);

            g_ptr_array_add(builder->sweep->references, kept);
            lists_add(arena, builder->of_statement, access->stmt, kept);
        }
    }
}

/* Whether every path through the block assigns the element, and does so before it reaches `reader`,
 * which may be NULL. */
static bool always_assigns(Arena *arena, Block block, const Expr *element, const Stmt *reader)
{
    for (int i = 0; i < block.count && block.items[i] != reader; i++) {
        const Stmt *stmt = block.items[i];

        if (stmt->kind == STMT_ASSIGN && same_element(arena, stmt->assign.target, element))
            return true;
        if (stmt->kind != STMT_IF)
            continue;
        for (int side = 0; side < 2; side++)
            if (reader && block_contains(*stmt_block(stmt, side), reader))
                return always_assigns(arena, *stmt_block(stmt, side), element, reader);
        if (always_assigns(arena, stmt->branch.then, element, NULL) &&
            always_assigns(arena, stmt->branch.otherwise, element, NULL))
            return true;
    }
    return false;
}

/* In how many trips, at one end, `other` touches an element that the site of `store` does not
 * assign; -1 if there is no such bound. */
static int64_t uncovered_trips(const Builder *builder, const Reference *store,
                               const Reference *other)
{
    Arena *arena = builder->region->arena;
    const Stmt *loop = builder->sweep->loop;
    Block site = block_slice(loop->loop.body, store->site, store->site + 1);
    int64_t trips = 0;

    if (!trips_apart(arena, loop, store->expr, other->expr, &trips))
        return -1;

    /* Within one IF, only the trip's own stores are sure to have been made. */
    bool inside = store->site == other->site;

    if (inside && (trips != 0 || other->write))
        return -1;
    return always_assigns(arena, site, store->expr, inside ? other->stmt : NULL) ? llabs(trips)
                                                                                 : -1;
}

static void find_sources(const Builder *builder, Reference *read)
{
    const GPtrArray *references = builder->sweep->references;
    const GPtrArray *writers = g_hash_table_lookup(builder->writers, read);
    int64_t left = -1; /* the trips that no write so far covers, if they are few */
    int64_t edge = -1; /* the same, by the sites after this one */
    int site = read->site;

    read->sources = arena_array(builder->region->arena, sizeof(Source));
    for (guint i = references->len; writers && i-- > 0;) {
        const Reference *write = references->pdata[i];

        if (write->order >= read->order || !list_has(writers, write))
            continue;
        edge = write->site < site ? left : edge;
        site = write->site;
        if (edge == 0)
            return;
        g_array_prepend_val(read->sources, ((Source){write, MAX(edge, 0)}));

        int64_t trips = uncovered_trips(builder, write, read);

        if (trips >= 0 && (left < 0 || trips < left))
            left = trips;
    }
    if (left != 0)
        g_array_prepend_val(read->sources, ((Source){NULL, MAX(left, 0)}));
}

static void find_cover(const Builder *builder, Reference *write)
{
    const GPtrArray *references = builder->sweep->references;

    for (guint i = 0; i < references->len && write->covered >= 0; i++) {
        const Reference *rewrite = references->pdata[i];
        bool candidate = rewrite->write && rewrite->site > write->site &&
                         rewrite->expr->symbol == write->expr->symbol;
        int64_t trips = candidate ? uncovered_trips(builder, rewrite, write) : -1;

        if (trips >= 0 && (write->covered == 0 || trips < write->covered))
            write->covered = trips == 0 ? -1 : trips;
    }
}

Sweep *sweep_new(const Region *region, const Stmt *loop, bool level)
{
    Arena *arena = region->arena;
    Sweep *sweep = NEW(arena, Sweep);
    Builder builder = {region, sweep, arena_map(arena), arena_map(arena)};
    const GPtrArray *edges = dependences_of(region, loop, DEPS_SCALARS)->edges;
    const GPtrArray *ancestors = region_ancestors(region, loop);

    *sweep = (Sweep){loop, level, .references = arena_list(arena)};
    for (guint i = 0; i < ancestors->len; i++)
        sweep->repeated |= stmt_is_loop(ancestors->pdata[i]);
    gather_references(&builder);
    for (guint i = 0; i < edges->len; i++) {
        const Dependence *dep = edges->pdata[i];

        if (dep->kind == DEP_TRUE)
            lists_add(arena, builder.writers, reference_of(&builder, dep->sink),
                      reference_of(&builder, dep->source));
    }
    for (guint i = 0; i < sweep->references->len; i++) {
        Reference *reference = sweep->references->pdata[i];

        (reference->write ? find_cover : find_sources)(&builder, reference);
    }
    return sweep;
}
