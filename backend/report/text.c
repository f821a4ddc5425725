/* The report as text: for each nest, what became of its loops, and then a table of dependences. */
#include "backend/report/report.h"

#include "frontend/walk.h"

enum { MOST_ROWS = 40, MANY_LOOPS = 20, MOST_UNITS = 10 };

/* ---- Nests ---- */

static const char *joined(Arena *arena, const GPtrArray *texts, const char *separator)
{
    GString *text = arena_string(arena);

    for (guint i = 0; i < texts->len; i++)
        g_string_append_printf(text, "%s%s", i > 0 ? separator : "", (const char *)texts->pdata[i]);
    return text->str;
}

static void print_verdict(Terminal terminal, Arena *arena, int indent, const Nest *nest,
                          const Remark *remark)
{
    g_string_append_printf(terminal.out, "%*s", indent, "");
    print_inked(terminal, INK_BOLD,
                arena_printf(arena, "line %d, %s: ", span_line(remark->loop->span),
                             nest_title(arena, nest, remark)));
    print_inked(terminal, remark->plan ? INK_GOOD : INK_BAD, verdict_text(arena, remark->plan));
    if (remark->transforms->len > 0)
        g_string_append_printf(terminal.out, " (by %s)", joined(arena, remark->transforms, ", "));
    g_string_append_c(terminal.out, '\n');
}

static void print_loop(Terminal terminal, const Nest *nest, const Listing *listing,
                       const Remark *remark)
{
    Arena *arena = listing->region->arena;
    Story story = nest_story(nest, listing, remark);
    const GPtrArray *premises = remark_premises(arena, remark);
    int indent = 2 * (remark->depth - nest->root->depth + 1);

    print_verdict(terminal, arena, indent, nest, remark);
    indent += 4;
    print_paragraph(terminal, indent, "", remark->reason);
    if (premises->len > 0)
        print_paragraph(
            terminal, indent, "if",
            arena_printf(arena, "%s, as tested at run time", joined(arena, premises, " and ")));
    if (story.obstacle.path->len > 0)
        print_obstacle(terminal, indent, listing, story.obstacle);
    else if (!remark->plan && remark->obstacle.start != remark->loop->span.start)
        print_quotation(terminal, indent - 2, remark->obstacle, (Span){0});
    if (story.outlook)
        print_paragraph(terminal, indent, "cure", story.outlook);
}

static bool find_unknown(const Expr *expr, void *names)
{
    if (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE &&
        expr->symbol->rank == 0 && !expr->symbol->made)
        list_include(names, expr->symbol);
    return true;
}

static bool drop_bounds(Stmt *stmt, void *names)
{
    for (guint i = ((GPtrArray *)names)->len; stmt->kind == STMT_DO && i-- > 0;) {
        const Symbol *name = ((GPtrArray *)names)->pdata[i];

        if (expr_mentions(stmt->loop.first, name) || expr_mentions(stmt->loop.last, name))
            g_ptr_array_remove_index(names, i);
    }
    return true;
}

/* In a fragment, A(I-l) for A(I-1) is no error, but gives another graph. */
static void print_unknowns(Terminal terminal, const Listing *listing)
{
    Arena *arena = listing->region->arena;
    const Unit *unit = listing->region->unit;
    const GPtrArray *written = variables_written(arena, unit->body);
    const GArray *accesses = accesses_of(arena, listing->region->body);
    GPtrArray *names = arena_list(arena);

    for (guint i = 0; i < accesses->len; i++) {
        const Expr *element = g_array_index(accesses, Access, i).expr;

        if (element && element->kind == EXPR_ELEMENT)
            expr_walk(element, find_unknown, names);
    }
    block_walk(unit->body, drop_bounds, names);
    for (guint i = 0; i < names->len; i++)
        if (!list_has(written, names->pdata[i]))
            print_paragraph(
                terminal, 4, "",
                arena_printf(
                    arena,
                    "note: %s stands in a subscript, but nothing sets it: it may have any value",
                    ((const Symbol *)names->pdata[i])->name));
}

static void print_nest(Terminal terminal, const Nest *nest, const Selection *selection)
{
    g_autoptr(Arena) arena = arena_new();
    const Listing *listing = nest_listing(arena, nest);
    const Stmt *root = nest_loop(nest, listing, nest->root);

    for (guint i = 0; i < nest->shown->len; i++)
        print_loop(terminal, nest, listing, nest->shown->pdata[i]);
    g_string_append_c(terminal.out, '\n');
    print_dependences(terminal, 4, listing, listing_within(listing, root, selection->kinds),
                      selection->line ? G_MAXUINT : MOST_ROWS);
    if (nest->unit->unit->fragment)
        print_unknowns(terminal, listing);
    g_string_append_c(terminal.out, '\n');
}

/* ---- Counts ---- */

typedef struct {
    const Unit *unit;
    int loops, vector, threads, serial;
} Count;

static void count_nest(Count *count, const Nest *nest)
{
    for (guint i = 0; i < nest->shown->len; i++) {
        PlanKind plan = ((const Remark *)nest->shown->pdata[i])->plan;

        count->loops++;
        count->vector += (plan & PLAN_VECTOR) != 0;
        count->threads += (plan & PLAN_THREADS) != 0;
        count->serial += plan == 0;
    }
}

static void print_total(Terminal terminal, Count total)
{
    g_string_append_printf(terminal.out, "%d loop%s: %d in vectors, %d on threads, %d serial\n",
                           total.loops, total.loops == 1 ? "" : "s", total.vector, total.threads,
                           total.serial);
}

static int most_serial_first(const void *a, const void *b)
{
    return ((const Count *)b)->serial - ((const Count *)a)->serial;
}

static GArray *count_units(Arena *arena, const GPtrArray *nests)
{
    GArray *counts = arena_array(arena, sizeof(Count));

    for (guint i = 0; i < nests->len; i++) {
        const Nest *nest = nests->pdata[i];

        if (i == 0 || ((const Nest *)nests->pdata[i - 1])->unit != nest->unit)
            g_array_append_val(counts, (Count){.unit = nest->unit->unit});
        count_nest(&g_array_index(counts, Count, counts->len - 1), nest);
    }
    g_array_sort(counts, most_serial_first);
    return counts;
}

static void print_summary(Terminal terminal, Arena *arena, const GPtrArray *nests, Count total)
{
    static char *const headings[] = {"unit", "loops", "vector", "threads", "serial", "file"};
    const GArray *counts = count_units(arena, nests);
    GPtrArray *cells = arena_list(arena);

    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        g_ptr_array_add(cells, headings[i]);
    for (guint i = 0; i < MIN(counts->len, MOST_UNITS); i++) {
        Count count = g_array_index(counts, Count, i);
        const int numbers[] = {count.loops, count.vector, count.threads, count.serial};

        g_ptr_array_add(cells, (void *)count.unit->name);
        for (size_t k = 0; k < G_N_ELEMENTS(numbers); k++)
            g_ptr_array_add(cells, arena_printf(arena, "%d", numbers[k]));
        g_ptr_array_add(cells, (void *)span_path(count.unit->span));
    }
    print_total(terminal, total);
    g_string_append_c(terminal.out, '\n');
    print_table(terminal, 2, cells, G_N_ELEMENTS(headings));
    if (counts->len > MOST_UNITS)
        g_string_append_printf(terminal.out,
                               "  and %u more, with no more serial loops than these\n",
                               counts->len - MOST_UNITS);
    g_string_append(
        terminal.out,
        "\n--unit NAME, --loop LINE, --serial and --kind KIND narrow what follows.\n\n");
}

void report_text(Arena *arena, const Plan *plan, const Selection *selection, Terminal terminal)
{
    const GPtrArray *nests = selected_nests(arena, plan, selection);
    Count total = {0};

    for (guint i = 0; i < nests->len; i++)
        count_nest(&total, nests->pdata[i]);
    if (total.loops > MANY_LOOPS)
        print_summary(terminal, arena, nests, total);
    for (guint i = 0; i < nests->len; i++) {
        const Nest *nest = nests->pdata[i];

        if (i == 0 || ((const Nest *)nests->pdata[i - 1])->unit != nest->unit) {
            print_inked(terminal, INK_BOLD,
                        arena_printf(arena, "%s, in %s", nest->unit->unit->name,
                                     span_path(nest->root->loop->span)));
            g_string_append(terminal.out, "\n\n");
        }
        print_nest(terminal, nest, selection);
    }
    if (total.loops > 0)
        print_total(terminal, total);
    else
        g_string_append(terminal.out,
                        selection->serial ? "No loop stays serial.\n" : "There are no DO loops.\n");
}
