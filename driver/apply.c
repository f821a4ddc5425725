/* doall apply: named transforms on one loop, printed as Fortran. */
#include "driver/choice.h"
#include "driver/load.h"
#include "driver/output.h"
#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/nest/shape.h"
#include "transforms/steps.h"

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

static Verdict take_step(Region *region, Step step, const Step *previous)
{
    if (previous && (!region_first_loop(region) || previous->transform->final))
        return decline(region->arena, region->source->span, "%s leaves no loop to transform",
                       previous->transform->name);

    Verdict verdict = step_check(region, step);

    if (verdict.allowed)
        step_apply(region, step);
    return verdict;
}

/* Runs a step that joins the region's loop and the next. What follows the pair is what follows the
 * second, so that is the source of their region. Leaves in `*region` a new one for the result. */
static Verdict take_step_on_pair(const Program *program, Region **region, Step step)
{
    Arena *arena = (*region)->arena;
    Unit *unit = (*region)->unit;
    const Stmt *first = (*region)->source, *second = stmt_after(unit->body, first);

    if (!second || second->kind != STMT_DO || second->label)
        return take_step(*region, step, NULL);

    Region *pair = region_new(arena, (*region)->facts, unit, second, (*region)->strict_fp);
    Block both = (*region)->body;

    block_append(arena, &both, pair->body);
    pair->body = both;

    Verdict verdict = take_step(pair, step, NULL);

    if (verdict.allowed) {
        Stmt *joined = region_first_loop(pair);

        joined->label = first->label;
        joined->comments = first->comments;
        block_replace(arena, &unit->body, second, NO_STATEMENTS);
        block_replace(arena, &unit->body, first, pair->body);
        *region = region_new(arena, facts_new(arena, program), unit, joined, pair->strict_fp);
        (*region)->body.items[0]->comments = NULL;
    }
    return verdict;
}

static Status transform_file(const Options *options, int line, const Step *steps, guint count)
{
    Arena *arena = options->arena;
    GPtrArray *file = arena_list(arena);

    g_ptr_array_add(file, options->operands->pdata[0]);

    /* As comments, the directives are printed as they were written. */
    Options reading = *options;

    reading.dialect.openmp = false;

    const Program *program = load_program(&reading, file);
    Region *region = program ? chosen_region(options, program, line) : NULL;

    if (!region)
        return STATUS_FAULT;
    region->body.items[0]->comments = NULL;
    for (guint i = 0; i < count; i++) {
        bool pair = steps[i].transform->takes_next && region->applied->len == 0;
        Verdict verdict = pair ? take_step_on_pair(program, &region, steps[i])
                               : take_step(region, steps[i], i > 0 ? &steps[i - 1] : NULL);

        if (!verdict.allowed) {
            Diagnostics *diagnostics = diagnostics_new(arena);

            diagnose_error(diagnostics, verdict.span.file ? verdict.span : region->source->span,
                           "cannot apply %s: %s", steps[i].transform->name, verdict.reason);
            print_diagnostics(diagnostics);
            return STATUS_FAULT;
        }
    }
    block_replace(arena, &region->unit->body, region->source, region_result(region));

    GString *text = arena_string(arena);

    for (guint i = 0; i < program->units->len; i++) {
        g_string_append(text, i > 0 ? "\n" : "");
        fortran_print_unit(text, program->units->pdata[i]);
    }
    return write_output(options->output, text) ? STATUS_DONE : STATUS_FAULT;
}

static Status apply(Arena *arena, char **arguments)
{
    int line = 0;
    gboolean list = false;
    const GOptionEntry own[] = {
        loop_option(&line),
        {"list", 0, 0, G_OPTION_ARG_NONE, &list, "Name the transforms", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const Options *options = options_parse(arena, &apply_command, own, arguments);

    if (!options)
        return STATUS_USAGE;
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
    return transform_file(options, line, steps, words->len - 1);
}

const Command apply_command = {
    .name = "apply",
    .usage = "FILE --loop LINE TRANSFORM[=NUMBER]... | --list",
    .summary = "Apply named transforms to a loop, and print the Fortran",
    .example = "apply samples/reorder.loop --loop 2 reorder",
    .run = apply,
};
