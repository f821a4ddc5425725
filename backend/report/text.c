/* The report as text: for each nest, what became of its loops, and then a table of dependences. */
#include "backend/report/listing.h"
#include "backend/report/report.h"
#include "frontend/print.h"
#include "frontend/walk.h"
#include "support/diagnostic.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_ROWS = 40, COLUMNS = 7 };

/* ---- Verdicts ---- */

static void print_quotation(GString *out, Span span, int indent)
{
    g_autoptr(GString) quotation = g_string_new(NULL);

    diagnostic_quote(quotation, span);

    g_auto(GStrv) lines = g_strsplit(quotation->str, "\n", 3);

    if (g_strv_length(lines) >= 2)
        g_string_append_printf(out, "%*s%5d | %s\n%*s      | %s\n", indent, "", span_line(span),
                               lines[0], indent, "", lines[1]);
}

static void print_remark(Arena *arena, const Remark *remark, GString *out)
{
    const Loop *loop = &remark->loop->loop;
    g_autofree char *verdict = g_strjoinv(", ", (char **)plan_names(arena, remark->plan));
    int indent = 2 * remark->depth;

    g_string_append_printf(out, "%*sline %d, DO %s = %s, %s", indent, "",
                           span_line(remark->loop->span), loop->variable->name,
                           fortran_expr(arena, loop->first), fortran_expr(arena, loop->last));
    if (!expr_is_integer(loop->step, 1))
        g_string_append_printf(out, ", %s", fortran_expr(arena, loop->step));
    g_string_append_printf(out, ": %s", remark->plan ? verdict : "serial");
    for (guint i = 0; i < remark->transforms->len; i++)
        g_string_append_printf(out, "%s%s", i == 0 ? " (by " : ", ",
                               (const char *)remark->transforms->pdata[i]);
    g_string_append(out, remark->transforms->len > 0 ? ")\n" : "\n");
    if (remark->reason && *remark->reason)
        g_string_append_printf(out, "%*s%s\n", indent + 4, "", remark->reason);
    if (!remark->plan && remark->obstacle.file &&
        remark->obstacle.start != remark->loop->span.start)
        print_quotation(out, remark->obstacle, indent + 2);
}

/* ---- Dependences ---- */

typedef struct {
    const char *cells[COLUMNS];
} Row;

static const char *vector_text(Arena *arena, const Dependence *dep, bool distances)
{
    GString *text = arena_string(arena);

    for (int i = 0; i < dep->depth; i++) {
        const DepLevel *level = &dep->levels[i];

        g_string_append(text, i == 0 ? "(" : ", ");
        if (distances && level->constant)
            g_string_append_printf(text, "%" PRId64, level->distance);
        else
            g_string_append(text, distances ? "?" : direction_sign(level->direction));
    }
    return g_string_append_c(text, ')')->str;
}

static Row row_of(Arena *arena, const Dependence *dep)
{
    return (Row){{
        arena_printf(arena, "%s%s", dep_kind_name(dep->kind), dep->exact ? "" : ", assumed"),
        access_text(arena, dep->source),
        arena_printf(arena, "%d", span_line(access_span(dep->source))),
        access_text(arena, dep->sink),
        arena_printf(arena, "%d", span_line(access_span(dep->sink))),
        vector_text(arena, dep, false),
        vector_text(arena, dep, true),
    }};
}

static void print_table(const Row *rows, int count, GString *out)
{
    int widths[COLUMNS] = {0};

    for (int i = 0; i < count; i++)
        for (int j = 0; j < COLUMNS - 1; j++)
            widths[j] = MAX(widths[j], (int)strlen(rows[i].cells[j]));
    for (int i = 0; i < count; i++) {
        g_string_append(out, "  ");
        for (int j = 0; j < COLUMNS; j++)
            g_string_append_printf(out, "  %-*s", widths[j], rows[i].cells[j]);
        g_string_append_c(out, '\n');
    }
}

/* That a scalar, or one reference, is read again tells a reader nothing. */
static bool is_worth_a_row(const Dependence *dep)
{
    return dep->kind != DEP_INPUT || (dep->source->variable->rank > 0 && dep->source != dep->sink);
}

static void print_dependences(const Plan *plan, Unit *unit, const Stmt *loop, GString *out)
{
    g_autoptr(Arena) arena = arena_new();
    bool over_budget = false;
    const GPtrArray *listed = listed_dependences(arena, plan, unit, loop, &over_budget);
    Row rows[MOST_ROWS + 1] = {
        {{"dependence", "from", "line", "to", "line", "direction", "distance"}}};
    int count = 0;

    for (guint i = 0; i < listed->len; i++)
        if (is_worth_a_row(listed->pdata[i]) && ++count <= MOST_ROWS)
            rows[count] = row_of(arena, listed->pdata[i]);
    g_string_append(out, count == 0 ? "\n    no dependences\n" : "\n");
    if (count > 0)
        print_table(rows, MIN(count, MOST_ROWS) + 1, out);
    if (count > MOST_ROWS)
        g_string_append_printf(out, "    and %d more, which --format json lists\n",
                               count - MOST_ROWS);
    if (over_budget)
        g_string_append(out, "    some are assumed because the exact test would take too long\n");
}

/* ---- Units ---- */

static void print_unit(Arena *arena, const Plan *plan, const UnitPlan *unit_plan, GString *out)
{
    Unit *unit = unit_plan->unit;
    const GPtrArray *remarks = unit_plan->remarks;
    const Stmt *nest = NULL;

    for (guint i = 0; i < remarks->len; i++) {
        const Remark *remark = remarks->pdata[i];

        if (i == 0)
            g_string_append_printf(out, "%s, in %s\n", unit->name, span_path(remark->loop->span));
        if (remark->depth == 1) {
            nest = remark->loop;
            g_string_append_c(out, '\n');
        }
        print_remark(arena, remark, out);
        if (i + 1 == remarks->len || ((const Remark *)remarks->pdata[i + 1])->depth == 1)
            print_dependences(plan, unit, nest, out);
    }
    if (remarks->len > 0)
        g_string_append_c(out, '\n');
}

void report_text(Arena *arena, const Plan *plan, GString *out)
{
    int loops = 0, vector = 0, threads = 0, serial = 0;

    for (guint i = 0; i < plan->units->len; i++) {
        const UnitPlan *unit_plan = plan->units->pdata[i];

        print_unit(arena, plan, unit_plan, out);
        for (guint j = 0; j < unit_plan->remarks->len; j++) {
            const Remark *remark = unit_plan->remarks->pdata[j];

            loops++;
            vector += (remark->plan & PLAN_VECTOR) != 0;
            threads += (remark->plan & PLAN_THREADS) != 0;
            serial += remark->plan == 0;
        }
    }
    if (loops == 0)
        g_string_append(out, "There are no DO loops.\n");
    else
        g_string_append_printf(out, "%d loop%s: %d in vectors, %d on threads, %d serial\n", loops,
                               loops == 1 ? "" : "s", vector, threads, serial);
}
