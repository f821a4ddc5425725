/* What `doall apply` says of a change to a loop. */
#include "backend/report/change.h"

#include "frontend/walk.h"

enum { INDENT = 2 };

bool print_refusal(Terminal terminal, const Region *region, Step step, Blame blame)
{
    if (!blame.variable)
        return false;

    const Region *subject = blame.trial ? blame.trial : region;
    const Stmt *loop = region_first_loop(subject);
    const Listing *listing =
        listing_of(subject, loop, region->applied->len == 0 ? AS_WRITTEN : AS_REWRITTEN);
    Obstacle obstacle = obstacle_of(listing, loop, blame);

    if (obstacle.path->len == 0)
        return false;

    /* Statements cannot be sorted or parted for a whole cycle; trips, for one dependence. */
    if (!step.transform->force) {
        g_ptr_array_set_size(obstacle.path, 1);
        obstacle.closed = false;
    }
    print_obstacle(terminal, INDENT, listing, obstacle);
    if (!step.transform->force && obstacle.witness)
        print_paragraph(
            terminal, INDENT, "but",
            blame.trial ? "that is in the fused loop; in the source, the second runs first"
                        : arena_printf(region->arena, "after %s, the second %s run first",
                                       step.transform->name, step.numbered ? "could" : "would"));
    return true;
}

/* ---- Graphs before and after ---- */

typedef struct {
    const Region *region;
    GPtrArray *listings;
} Collection;

static bool add_listing(Stmt *stmt, void *data)
{
    const Collection *collection = data;

    if (stmt->kind == STMT_DO)
        g_ptr_array_add(collection->listings,
                        (void *)listing_of(collection->region, stmt, AS_REWRITTEN));
    return stmt->kind != STMT_DO;
}

void add_listings(GPtrArray *listings, const Region *region)
{
    block_walk(region->body, add_listing, &(Collection){region, listings});
}

static void print_listing(Terminal terminal, const Listing *listing)
{
    g_string_append_printf(terminal.out, "%*s%s\n", INDENT, "",
                           listing_statement(listing, listing->loop));
    for (guint i = 0; i < listing->statements->len; i++)
        g_string_append_printf(terminal.out, "%*sS%u: %s\n", 2 * INDENT, "", i + 1,
                               listing_statement(listing, listing->statements->pdata[i]));
    print_dependences(terminal, INDENT, listing, listing_within(listing, listing->loop, 0),
                      G_MAXUINT);
}

void print_listings(GString *out, const char *heading, const GPtrArray *listings)
{
    g_autoptr(GString) text = g_string_new(NULL);

    g_string_printf(text, "%s:%s", heading, listings->len == 0 ? " no DO loop is left\n" : "");
    for (guint i = 0; i < listings->len; i++) {
        g_string_append_c(text, '\n');
        print_listing((Terminal){text, false}, listings->pdata[i]);
    }

    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);

    for (char **line = lines; line[1]; line++)
        g_string_append_printf(out, "!%s%s\n", **line ? " " : "", *line);
}

void draw_listings(Sheet sheet, const char *heading, const GPtrArray *listings, Nodes nodes,
                   bool thinned)
{
    for (guint i = 0; i < listings->len; i++) {
        const Listing *listing = listings->pdata[i];
        const Stmt *loop = listing->loop;

        graph_add(sheet,
                  arena_printf(listing->region->arena, "%s\n%s", heading,
                               listing_statement(listing, loop)),
                  (Picture){listing, loop, listing_within(listing, loop, 0), NULL, nodes,
                            .thinned = thinned});
    }
}
