/* doall apply: named transforms on one loop, printed as Fortran. */
#include "analysis/difference.h"
#include "analysis/liveness.h"
#include "backend/report/change.h"
#include "driver/choice.h"
#include "driver/command_line.h"
#include "driver/graphviz.h"
#include "driver/load.h"
#include "driver/messages.h"
#include "driver/output.h"
#include "driver/values.h"
#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/nest/shape.h"

#include <string.h>
#include <unistd.h>

static const char formats[] = "text|dot|svg";

/* ---- Naming the steps ---- */

static const char *transform_name(int index, const char **summary)
{
    const Transform *transform = catalog_entry(index);

    *summary = transform ? transform->summary : NULL;
    return transform ? transform->name : NULL;
}

static Status list_transforms(const Options *options)
{
    GString *list = arena_string(options->arena);

    for (int i = 0; catalog_entry(i); i++) {
        const Transform *transform = catalog_entry(i);
        const char *usage = transform->number ? arena_printf(options->arena, "%s[=%s]",
                                                             transform->name, transform->number)
                                              : transform->name;

        g_string_append_printf(list, "%-18s %s\n", usage, transform->summary);
    }
    return write_output(options->output, list) ? STATUS_DONE : STATUS_FAULT;
}

static Status parse_step(const char *word, Step *step)
{
    g_auto(GStrv) parts = g_strsplit(word, "=", 2);
    const Transform *transform = parts[0] ? catalog_find(parts[0]) : NULL;
    gint64 number = 0;

    if (!transform)
        return usage_error(&apply_command, "there is no transform '%s'; --list names them", word);
    if (parts[1] && !transform->check_with)
        return usage_error(&apply_command, "%s takes no argument", transform->name);
    if (parts[1] && !g_ascii_string_to_signed(parts[1], 10, -INT_MAX, INT_MAX, &number, NULL))
        return usage_error(&apply_command, "%s takes a whole number, not '%s'", transform->name,
                           parts[1]);
    *step = parts[1] ? (Step){transform, true, (int)number} : step_of(transform);
    return STATUS_DONE;
}

/* ---- Taking the steps ---- */

typedef struct {
    const Options *options;
    const Program *program;
    bool force, graph;
    OutputFormat format;
    Nodes nodes;

    Region *region;
    Block original;       /* the loops of the source that the region stands for */
    GPtrArray *before;    /* of Listing: theirs, if a graph is wanted */
    const Step *previous; /* or NULL */
    bool forced;          /* some step was */
} Work;

static void take_in(Work *work, const Region *region)
{
    Arena *arena = region->arena;

    block_add(arena, &work->original, (Stmt *)region->source);
    if (work->graph)
        add_listings(work->before, region_new(arena, region->facts, region->unit, region->source,
                                              region->strict_fp));
}

static void explain(const Region *region, Step step, Verdict verdict, bool forced)
{
    Diagnostics *diagnostics = diagnostics_new(region->arena);
    Span span = verdict.span.file ? verdict.span : region->source->span;
    Terminal detail = {arena_string(region->arena), stream_has_colour(STDERR_FILENO)};

    if (forced)
        diagnose_warning(diagnostics, span, "forcing %s, though %s", step.transform->name,
                         verdict.reason);
    else
        diagnose_error(diagnostics, span, "cannot apply %s: %s", step.transform->name,
                       verdict.reason);

    /* The dependences come with quotations of their own. */
    if (print_refusal(detail, region, step, verdict.blame))
        g_string_truncate(diagnostics->text, strcspn(diagnostics->text->str, "\n") + 1);
    if (!forced && verdict.blame.variable)
        print_paragraph(detail, 2, "", "--force applies it anyway, and shows a value that changes");
    g_string_append(diagnostics->text, detail.out->str);
    print_diagnostics(diagnostics);
}

static bool take_step(Work *work, Region *region, Step step)
{
    const Step *previous = work->previous;
    Verdict verdict = previous && (!region_first_loop(region) || previous->transform->final)
                          ? decline(region->arena, region->source->span,
                                    "%s leaves no loop to transform", previous->transform->name)
                          : step_check(region, step);
    bool forced = !verdict.allowed && work->force && verdict.blame.variable;

    if (verdict.allowed) {
        step_apply(region, step);
        return true;
    }
    explain(region, step, verdict, forced);
    if (forced) {
        step_force(region, step);
        work->forced = true;
    }
    return forced;
}

/* Runs a step that joins the region's loop and the next. What follows the pair is what follows the
 * second, so that is the source of their region. The result gets a new one. */
static bool take_step_on_pair(Work *work, Step step)
{
    Region *region = work->region;
    Arena *arena = region->arena;
    Unit *unit = region->unit;
    const Stmt *first = region->source, *second = stmt_after(unit->body, first);

    if (!second || second->kind != STMT_DO || second->label)
        return take_step(work, region, step);

    Region *pair = region_new(arena, region->facts, unit, second, region->strict_fp);
    Block both = region->body;

    take_in(work, pair);
    block_append(arena, &both, pair->body);
    pair->body = both;
    if (!take_step(work, pair, step))
        return false;

    Stmt *joined = region_first_loop(pair);

    joined->label = first->label;
    joined->comments = first->comments;
    block_replace(arena, &unit->body, second, NO_STATEMENTS);
    block_replace(arena, &unit->body, first, pair->body);
    work->region =
        region_new(arena, facts_new(arena, work->program), unit, joined, pair->strict_fp);
    work->region->body.items[0]->comments = NULL;
    return true;
}

/* ---- The result ---- */

static void show_difference(const Work *work, Block result)
{
    const Region *region = work->region;
    Arena *arena = region->arena;
    GPtrArray *results = variables_written(arena, work->original);
    Diagnostics *diagnostics = diagnostics_new(arena);

    for (guint i = results->len; i-- > 0;)
        if (!live_after(region, NULL, results->pdata[i]))
            g_ptr_array_remove_index(results, i);

    Difference found = first_difference(arena, work->original, result, results);

    if (found.cell)
        diagnose_warning(diagnostics, (Span){0},
                         "the first value that changes is %s: %s in the source, and %s now (on "
                         "made-up data%s%s)",
                         found.cell, found.before, found.after, *found.inputs ? " with " : "",
                         found.inputs);
    else if (found.refusal)
        diagnose_warning(diagnostics, (Span){0}, "cannot run the loop to show what changes: %s",
                         found.refusal);
    else
        diagnose_warning(diagnostics, (Span){0},
                         "no value changed on the made-up data that were tried; one may on yours");
    print_diagnostics(diagnostics);
}

/* The whole program where that can be printed; else what is to replace the loop. */
static void print_result(GString *text, const Work *work, Block result)
{
    const GPtrArray *units = work->program->units;
    const Region *region = work->region;

    for (guint i = 0; i < units->len; i++) {
        if (!fortran_can_print(units->pdata[i])) {
            g_string_append_printf(text, "! In %s, in place of the loop on line %d:\n",
                                   region->unit->name, span_line(region->source->span));
            fortran_print_excerpt(text, region->unit, result);
            return;
        }
    }
    for (guint i = 0; i < units->len; i++) {
        g_string_append(text, i > 0 ? "\n" : "");
        fortran_print_unit(text, units->pdata[i]);
    }
}

static GString *result_text(const Work *work, Block result, const GPtrArray *after)
{
    GString *text = arena_string(work->region->arena);

    print_result(text, work, result);
    if (work->graph) {
        print_listings(g_string_append_c(text, '\n'), "Before", work->before);
        print_listings(g_string_append_c(text, '\n'), "After", after);
    }
    return text;
}

static bool write_result(const Work *work, Block result, const GPtrArray *after)
{
    if (work->format == FORMAT_TEXT)
        return write_output(work->options->output, result_text(work, result, after));

    Sheet sheet = graph_sheet(work->region->arena);

    draw_listings(sheet, "Before", work->before, work->nodes, work->format == FORMAT_SVG);
    draw_listings(sheet, "After", after, work->nodes, work->format == FORMAT_SVG);
    return write_sheet(work->options, sheet, work->format);
}

static Status finish(const Work *work)
{
    const Region *region = work->region;
    Arena *arena = region->arena;
    Block result = region_result(region);
    GPtrArray *after = arena_list(arena);

    if (work->forced)
        show_difference(work, result);
    if (work->graph)
        add_listings(after, region);
    block_replace(arena, &region->unit->body, region->source, result);
    return write_result(work, result, after) ? STATUS_DONE : STATUS_FAULT;
}

static Status transform_file(Work *work, int line, const Step *steps, guint count)
{
    const Options *options = work->options;
    GPtrArray *file = arena_list(options->arena);

    g_ptr_array_add(file, options->operands->pdata[0]);

    /* As comments, the directives are printed as they were written. */
    Options reading = *options;

    reading.dialect.openmp = false;
    work->program = load_program(&reading, file);
    work->region = work->program ? chosen_region(options, work->program, line) : NULL;
    if (!work->region)
        return STATUS_FAULT;
    take_in(work, work->region);
    work->region->body.items[0]->comments = NULL;
    for (guint i = 0; i < count; i++) {
        bool pair = steps[i].transform->takes_next && work->region->applied->len == 0;

        if (!(pair ? take_step_on_pair(work, steps[i]) : take_step(work, work->region, steps[i])))
            return STATUS_FAULT;
        work->previous = &steps[i];
    }
    return finish(work);
}

static Status apply(Arena *arena, char **arguments)
{
    int line = 0;
    g_autofree char *format = NULL, *by = NULL;
    gboolean list = false, force = false, graph = false;
    const GOptionEntry own[] = {
        loop_option(&line),
        {"list", 0, 0, G_OPTION_ARG_NONE, &list, "Name the transforms", NULL},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Override a dependence, and show what changes",
         NULL},
        {"graph", 0, 0, G_OPTION_ARG_NONE, &graph,
         "Add the dependences before and after, as comments", NULL},
        format_option(&format, formats),
        nodes_option(&by),
        G_OPTION_ENTRY_NULL,
    };
    const Options *options = options_parse(arena, &apply_command, own, arguments);
    Work work = {.options = options, .force = force, .before = arena_list(arena)};

    if (!options || !format_parse(&apply_command, format, formats, &work.format) ||
        !nodes_parse(&apply_command, by, &work.nodes))
        return STATUS_USAGE;
    work.graph = graph || work.format != FORMAT_TEXT;
    if (list)
        return list_transforms(options);

    const GPtrArray *words = options->operands;

    if (words->len < 2)
        return usage_error(&apply_command, "%s is needed",
                           words->len == 0 ? "a file" : "a transform");

    Step *steps = NEW_ARRAY(arena, Step, words->len - 1);

    for (guint i = 1; i < words->len; i++)
        if (parse_step(words->pdata[i], &steps[i - 1]) != STATUS_DONE)
            return STATUS_USAGE;
    return transform_file(&work, line, steps, words->len - 1);
}

const Command apply_command = {
    .name = "apply",
    .usage = "FILE [--loop LINE] TRANSFORM[=NUMBER]... | --list",
    .summary = "Apply named transforms to a loop, and print the Fortran",
    .example = "apply samples/reorder.loop --loop 2 reorder",
    .run = apply,
    .names = transform_name,
};
