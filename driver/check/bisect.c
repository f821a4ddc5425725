/* Finding the cause of a difference by building again: first the loop, by halving the list of those
 * that have a fast form, and then what was done to it. */
#include "backend/report/nest.h"
#include "driver/check/check.h"
#include "frontend/walk.h"
#include "transforms/nest/shape.h"
#include "transforms/planner/limits.h"

#include <string.h>

enum { INDENT = 2 };

typedef struct {
    const Check *check;
    Retrial *differs;
    void *failure;
    GPtrArray *fast;  /* of Remark: the loops that had a fast form, in order */
    const Plan *plan; /* of the last build */
    bool broken;      /* a build failed, so nothing more is tried */
} Search;

static bool differs_under(Search *search, const PlanOptions *options)
{
    search->plan = search->broken ? NULL : check_build(search->check, options);
    search->broken = !search->plan;
    return !search->broken && search->differs(search->check, search->failure);
}

/* Only the first `count` loops get their fast forms, and the last of those within `limits`. */
static bool differs_with(Search *search, guint count, Limits limits)
{
    static const Limits serial = {.serial = true};
    PlanOptions options = search->check->options->plan;

    options.history = true;
    options.limits = arena_map(search->check->options->arena);
    for (guint i = MAX(count, 1) - 1; i < search->fast->len; i++) {
        Block run = ((const Remark *)search->fast->pdata[i])->fast->run;

        for (int k = 0; k < run.count; k++)
            g_hash_table_insert(options.limits, run.items[k],
                                (void *)(i < count ? &limits : &serial));
    }
    return differs_under(search, &options);
}

static void say(const Search *search, const char *label, const char *text)
{
    if (!search->broken)
        print_paragraph(search->check->report, INDENT, label, text);
}

/* ---- No loop ---- */

static void blame_plain_code(Search *search)
{
    PlanOptions options = search->check->options->plan;
    bool strict = options.strict_fp;

    options.optimize = options.contract = false;
    options.strict_fp = true;
    if (!strict && !differs_under(search, &options))
        say(search, "cause",
            "rounding, in no fast loop: multiply-add is fused, unless --strict-fp forbids it");
    else
        say(search, "cause",
            "no loop's fast form: they differ with every loop as written. The source may use a "
            "value that it never set, go outside an array (gfortran -fcheck=all tells) or print "
            "the time (see --ignore); if not, the fault is doall's");
}

/* ---- One loop ---- */

static const Remark *remark_in(const Plan *plan, const Stmt *loop)
{
    for (guint i = 0; plan && i < plan->units->len; i++) {
        const GPtrArray *remarks = ((const UnitPlan *)plan->units->pdata[i])->remarks;

        for (guint j = 0; j < remarks->len; j++)
            if (((const Remark *)remarks->pdata[j])->loop == loop)
                return remarks->pdata[j];
    }
    return NULL;
}

static bool has_directive(const Stmt *stmt)
{
    return stmt->kind == STMT_DO && stmt->loop.independent;
}

/* The first transform after which the loop, as plain Fortran, differs. If none does, the cause is
 * in the vector code, which is where reductions and scans are regrouped. */
static const char *faulty_step(Search *search, guint count, const Stmt *loop)
{
    Arena *arena = search->check->options->arena;
    const Remark *remark = remark_in(search->plan, loop);
    const GPtrArray *applied = remark && remark->fast ? remark->fast->applied : arena_list(arena);
    GString *within = arena_string(arena);

    for (guint i = 0; i < applied->len; i++) {
        const Applied *step = applied->pdata[i];
        bool implicit = g_strv_contains(
            (const char *[]){"reduction", "cascade", "cyclic-reduction", "pack", NULL},
            step->transform);

        if (implicit && !strstr(within->str, step->transform))
            g_string_append_printf(within, "%s%s", within->len ? ", " : ", by ", step->transform);
        else if (!implicit && !block_find(step->result, stmt_is_unknown) &&
                 differs_with(search, count, (Limits){.no_threads = true, .steps = i + 1}))
            return arena_printf(arena, "the transform %s, of the loop of line %d", step->transform,
                                span_line(step->loop->span));
    }
    return arena_printf(arena, "running it in vectors%s", within->str);
}

static void blame_loop(Search *search, guint count)
{
    Arena *arena = search->check->options->arena;
    const Remark *remark = search->fast->pdata[count - 1];
    Span span = remark->loop->span;

    say(search, "loop",
        arena_printf(arena, "%s:%d: %s", span_path(span), span_line(span),
                     loop_title(arena, remark->loop)));
    say(search, "cause",
        differs_with(search, count, (Limits){.no_threads = true})
            ? faulty_step(search, count, remark->loop)
            : "sharing it among threads");
    if (!search->check->options->plan.strict_fp &&
        !differs_with(search, count, (Limits){.strict = true}))
        say(search, "cure",
            "it is rounding: the line !DOALL$ STRICT before the loop removes its difference");
    else if (block_find(remark->fast->run, has_directive))
        say(search, "cure", "its directive may promise what is not so: take that out");
    else
        say(search, "cure",
            "the line !DOALL$ SERIAL before the loop removes its difference. Unless the source "
            "goes outside an array, the fault is doall's");
}

bool bisect(const Check *check, const Plan *plan, Retrial *differs, void *failure)
{
    Search search = {check, differs, failure, arena_list(check->options->arena), NULL, false};

    for (guint i = 0; i < plan->units->len; i++) {
        const GPtrArray *remarks = ((const UnitPlan *)plan->units->pdata[i])->remarks;

        for (guint j = 0; j < remarks->len; j++)
            if (((const Remark *)remarks->pdata[j])->fast)
                g_ptr_array_add(search.fast, remarks->pdata[j]);
    }
    if (search.fast->len == 0 || differs_with(&search, 0, (Limits){0})) {
        blame_plain_code(&search);
        return !search.broken;
    }

    guint agrees = 0, fails = search.fast->len;

    while (fails - agrees > 1) {
        guint middle = (agrees + fails) / 2;

        *(differs_with(&search, middle, (Limits){0}) ? &fails : &agrees) = middle;
    }
    blame_loop(&search, fails);
    return !search.broken;
}
