/* The parts of a trace: the data, the steps in each order, the results, and the levels of scans. */
#include "backend/course/trace/trace.h"

#include "backend/course/trace/cells.h"
#include "backend/course/trace/levels.h"
#include "backend/course/trace/reversal.h"
#include "backend/course/trace/steps.h"
#include "frontend/walk.h"
#include "transforms/loops.h"

#include <string.h>

typedef struct {
    const Stmt *loop;
    ScanParts parts;
} Scan;

typedef struct {
    const Trace *trace;
    Arena *arena;
    Document *document;
    GPtrArray *loops; /* those to run as vectors */
    GArray *scans;    /* of Scan: those of them that are one */
    const Recording *sequential, *vector;
} Tracer;

static int written_depth(Block block)
{
    const Block *inner;
    int depth = 0;

    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        for (int k = 0; (inner = stmt_block(stmt, k)); k++)
            depth = MAX(depth, written_depth(*inner) +
                                   (stmt->kind == STMT_DO && !is_made_up(stmt->loop.variable)));
    }
    return depth;
}

int trace_size(Block block)
{
    int depth = written_depth(block);

    return depth <= 1 ? 8 : depth == 2 ? 4 : 3;
}

/* What has array statements is in vector form already, unless one of its loops is asked for. */
static void find_loops(Tracer *tracer)
{
    const Trace *trace = tracer->trace;
    const GPtrArray *all = block_loops(tracer->arena, trace->block);

    for (guint i = 0; i < all->len && !trace->loop; i++)
        if (is_made_up(((const Stmt *)all->pdata[i])->loop.variable))
            return;
    for (guint i = 0; i < all->len; i++) {
        Scan scan = {all->pdata[i], {0}};
        bool innermost = loop_is_innermost(scan.loop);

        if (is_made_up(scan.loop->loop.variable) || (trace->loop && scan.loop != trace->loop) ||
            !(innermost || (trace->loop && written_depth(scan.loop->loop.body) > 0)))
            continue;
        g_ptr_array_add(tracer->loops, (void *)scan.loop);
        if (!innermost ||
            !scan_parts_in(tracer->arena, trace->program, trace->unit, scan.loop, &scan.parts))
            continue;
        g_array_append_val(tracer->scans, scan);
        if (scan.parts.scale || scan.parts.operation == VALUE_MULTIPLY)
            data_keep_small(trace->data, scan.parts.scale ? scan.parts.scale : scan.parts.term);
    }
}

static const char *loops_text(const Tracer *tracer)
{
    GString *text = arena_string(tracer->arena);

    for (guint i = 0; i < tracer->loops->len; i++) {
        const Stmt *loop = tracer->loops->pdata[i];
        const char *item = arena_printf(tracer->arena, "`%s` on line %d", loop->loop.variable->name,
                                        span_line(loop->span));

        /* A FORALL that needs a copy is two loops. */
        if (!g_str_has_suffix(text->str, item))
            g_string_append_printf(text, "%s%s", i > 0 ? ", " : "", item);
    }
    return text->str;
}

/* The index of a FORALL has a name of its own where it hides a variable. A trace is not compiled,
 * so it can have the source's. */
static bool restore_index_name(Stmt *stmt, void *arena)
{
    Symbol *index = stmt->kind == STMT_DO ? (Symbol *)stmt->loop.variable : NULL;

    if (index && index->made && !is_made_up(index))
        index->name = arena_strndup(arena, index->name,
                                    strlen(index->name) - g_str_has_suffix(index->name, "_"));
    return true;
}

/* ---- Data and results ---- */

/* Adds the cells whose first values a run reads. A finished DO loop or an ALLOCATE sets a cell with
 * no event, which shows only in the value. */
static void add_inputs(const Tracer *tracer, const Recording *recording, GPtrArray *cells)
{
    GHashTable *touched = cell_map(tracer->arena);

    for (guint i = 0; recording && i < recording->run->events->len; i++) {
        Event *event = &g_array_index(recording->run->events, Event, i);

        if (g_hash_table_add(touched, &event->cell) && !event->write &&
            value_same(event->value, data_value(tracer->trace->data, &event->cell), NO_LEEWAY))
            g_ptr_array_add(cells, &event->cell);
    }
}

static void show_data(const Tracer *tracer)
{
    GPtrArray *cells = arena_list(tracer->arena);

    add_inputs(tracer, tracer->sequential, cells);
    add_inputs(tracer, tracer->vector, cells);
    document_heading(tracer->document, "Data");
    document_cells(tracer->document, tracer->arena, cells,
                   memory_new(tracer->arena, tracer->trace->data), NULL, tracer->trace->most);
}

static void compare_orders(const Tracer *tracer)
{
    Arena *arena = tracer->arena;
    const Interpreter *sequential = tracer->sequential->run, *vector = tracer->vector->run;
    const Cell *cell = memory_difference(sequential->memory, vector->memory, NULL, NO_LEEWAY);
    const char *reversal = first_reversal(arena, sequential->events, vector->events);

    if (cell)
        document_paragraph(tracer->document,
                           "The two orders differ: `%s` ends as %s in sequential order, and as %s "
                           "in vector order.",
                           cell_text(arena, cell),
                           value_text(arena, memory_read(sequential->memory, cell)),
                           value_text(arena, memory_read(vector->memory, cell)));
    else if (reversal)
        document_paragraph(tracer->document, "The two orders give the same results on this data, "
                                             "though one dependence at least is not kept.");
    else
        document_paragraph(
            tracer->document,
            "The two orders agree: on this data, vector order keeps every dependence.");
    if (reversal)
        document_paragraph(tracer->document, "%s", reversal);
}

static void show_results(const Tracer *tracer)
{
    const Memory *vector = tracer->vector ? tracer->vector->run->memory : NULL;
    GPtrArray *cells = arena_list(tracer->arena);

    g_ptr_array_extend(cells, (GPtrArray *)memory_written(tracer->sequential->run->memory), NULL,
                       NULL);
    if (vector)
        g_ptr_array_extend(cells, (GPtrArray *)memory_written(vector), NULL, NULL);
    document_heading(tracer->document, "Results");
    document_cells(tracer->document, tracer->arena, cells, tracer->sequential->run->memory, vector,
                   tracer->trace->most);
    if (vector)
        compare_orders(tracer);
}

/* ---- Scans ---- */

/* Replays the sequential run, and works the scan from where it first starts with two trips or
 * more. False if it never does. */
static bool show_scan(const Tracer *tracer, const Scan *scan)
{
    const GArray *events = tracer->sequential->run->events;
    Memory *memory = memory_new(tracer->arena, tracer->trace->data);
    const Iteration *tried = NULL;

    for (guint i = 0; i < events->len; i++) {
        const Event *event = &g_array_index(events, Event, i);

        if (event->iteration && event->iteration->loop == scan->loop &&
            event->iteration->trip == 0 && event->iteration != tried) {
            Interpreter *run = interpreter_new(tracer->arena, memory);
            const Iteration *outer = run->iteration = event->iteration->outer;
            const Levels *levels = levels_of(run, &scan->parts);

            tried = event->iteration;
            if (!levels)
                continue;
            document_heading(tracer->document, "The loop on line %d as %s%s%s",
                             span_line(scan->loop->span), levels_method(levels),
                             outer ? ", at " : "", iteration_text(tracer->arena, outer));
            document_levels(tracer->document, levels, tracer->trace->most);
            return true;
        }
        if (event->write)
            memory_write(memory, &event->cell, event->value);
    }
    return false;
}

/* ---- The whole ---- */

static Document *refused(const Interpreter *run, Diagnostics *diagnostics)
{
    diagnose_error(diagnostics, run->refusal_span, "%s%s", run->refusal,
                   run->steps > run->most_steps
                       ? "; a trace needs smaller loop bounds, by --size or in the source"
                       : "");
    return NULL;
}

Document *trace_document(Arena *arena, const Trace *trace, Diagnostics *diagnostics)
{
    Tracer tracer = {
        trace, arena, document_new(arena), arena_list(arena), arena_array(arena, sizeof(Scan)),
        NULL,  NULL};
    Span span = trace->loop ? trace->loop->span : trace->block.items[0]->span;
    const Recording *vector = NULL;
    bool scanned = false;

    block_walk(trace->block, restore_index_name, arena);
    find_loops(&tracer);
    tracer.sequential = record_run(arena, trace->data, trace->block, NULL);
    if (tracer.sequential->run->refusal)
        return refused(tracer.sequential->run, diagnostics);
    if ((trace->orders & ORDER_VECTOR) && tracer.loops->len > 0)
        vector = record_run(arena, trace->data, trace->block, tracer.loops);
    if (vector && vector->run->refusal && trace->orders == ORDER_VECTOR)
        return refused(vector->run, diagnostics);
    tracer.vector = vector && !vector->run->refusal ? vector : NULL;

    document_heading(tracer.document, "Trace of `%s`",
                     span.file ? span_path(span) : trace->unit->name);
    show_data(&tracer);
    if ((trace->orders & ORDER_SEQUENTIAL) || (trace->orders == ORDER_VECTOR && !vector)) {
        document_heading(tracer.document, tracer.loops->len > 0 ? "Sequential order" : "Steps");
        document_steps(tracer.document, tracer.sequential, trace->most);
    }
    if (vector)
        document_heading(tracer.document, "Vector order, over %s", loops_text(&tracer));
    if (tracer.vector)
        document_steps(tracer.document, vector, trace->most);
    else if (vector)
        document_paragraph(tracer.document, "It stops at line %d: %s.",
                           span_line(vector->run->refusal_span), vector->run->refusal);
    show_results(&tracer);
    for (guint i = 0; (trace->orders & ORDER_SCAN) && i < tracer.scans->len; i++)
        scanned |= show_scan(&tracer, &g_array_index(tracer.scans, Scan, i));
    if (trace->orders == ORDER_SCAN && !scanned) {
        diagnose_error(
            diagnostics, span,
            "there is no scan here: that is a loop of two trips or more that does nothing "
            "but one sum, product, extremum or first-order linear recurrence");
        return NULL;
    }
    return tracer.document;
}
