/* Pipelines and computation graphs as a document. */
#include "backend/machines/pipeline/report.h"

#include "backend/machines/loops.h"
#include "backend/machines/words.h"

#include <inttypes.h>
#include <stdlib.h>

const char *cycles_text(Arena *arena, Cycles cycles)
{
    const char *trips =
        cycles.per_trip == 1 ? "N" : arena_printf(arena, "%" PRId64 "N", cycles.per_trip);

    return cycles.constant == 0
               ? trips
               : arena_printf(arena, "%s %c %lld", trips, cycles.constant < 0 ? '-' : '+',
                              llabs(cycles.constant));
}

static const char *unit_name(const Frame *frame, Named named, const Node *node)
{
    if (node->kind == NODE_OPERATION)
        return named.names[node->number];
    return node_is_timed(node)
               ? arena_printf(frame->graph->arena, "sector %d", frame->units[node->number])
               : node_kind_name(node);
}

static const char *bottleneck_text(const Frame *frame, Named named)
{
    Arena *arena = frame->graph->arena;
    const Bottleneck *bottleneck = &frame->bottleneck;
    GString *text = arena_string(arena);

    if (bottleneck->cycle) {
        g_string_append(text, "The cycle ");
        for (guint i = 0; i <= bottleneck->cycle->len; i++) {
            const Node *node = bottleneck->cycle->pdata[i % bottleneck->cycle->len];

            g_string_append_printf(text, "%s`%s`", i > 0 ? " -> " : "",
                                   node->kind == NODE_OPERATION
                                       ? named.names[node->number]
                                       : arena_printf(arena, "%s %s", node_kind_name(node),
                                                      named.names[node->number]));
        }
        g_string_append_printf(text, " bounds that: it takes %s, and its distance is %d.",
                               counted(arena, bottleneck->latency, "cycle"), bottleneck->distance);
    } else if (bottleneck->accesses > 0) {
        g_string_append_printf(text, "Sector %d bounds that: it serves %d accesses in a trip.",
                               bottleneck->sector, bottleneck->accesses);
    } else {
        g_string_append(text, "No interval is shorter.");
    }
    if (frame->interval > bottleneck->least)
        g_string_append_printf(text,
                               " That alone would allow %d, but accesses then meet at a sector.",
                               bottleneck->least);
    return text->str;
}

static void describe_units(const Frame *frame, Named named, Document *document)
{
    Table *table = document_table(document);

    table_row(table, "Unit", "Starts", "Does", NULL);
    for (NodeKind kind = NODE_READ; kind <= NODE_RESULT; kind++) {
        for (guint i = 0; i < frame->graph->nodes->len; i++) {
            const Node *node = frame->graph->nodes->pdata[i];

            if (node->kind != kind)
                continue;
            table_row(table, unit_name(frame, named, node), NULL);
            table_cell(table, "%d", frame->starts[i]);
            table_cell(table, "`%s`", node_action(named, node));
        }
    }
}

static void describe_switch(const Hardware *hardware, const Frame *frame, Named named,
                            Document *document)
{
    Table *table = document_table(document);

    table_row(table, "Switch from", "To", "Operand", "Distance", "Buffer's delay", NULL);
    for (guint i = 0; i < frame->graph->nodes->len; i++) {
        const Node *node = frame->graph->nodes->pdata[i];

        for (int j = 0; j < node->count; j++) {
            table_row(table, unit_name(frame, named, node->inputs[j].node),
                      unit_name(frame, named, node), NULL);
            table_cell(table, "`%s`", operand_name(named, node->inputs[j]));
            table_cell(table, "%d", node->inputs[j].distance);
            table_cell(table, "%d", frame_delay(hardware, frame, node, j));
        }
    }
}

void pipeline_describe_frames(const Pipeline *pipeline, Document *document)
{
    Arena *arena = pipeline->region->arena;
    guint count = pipeline->frames->len;

    for (guint i = 0; i < count; i++) {
        const Frame *frame = pipeline->frames->pdata[i];
        Named named = graph_named(frame->graph, "P");
        const char *own = cycles_text(arena, frame_cycles(frame));

        document_paragraph(
            document, "%s trip starts every %s. %s",
            count > 1 ? arena_printf(arena, "Frame %u takes %s cycles. A", i + 1, own) : "A",
            frame->interval > 1 ? counted(arena, frame->interval, "cycle") : "cycle",
            bottleneck_text(frame, named));
        describe_units(frame, named, document);
        describe_switch(&pipeline->hardware, frame, named, document);
    }
    document_paragraph(document, "N trips take %s cycles%s.",
                       cycles_text(arena, pipeline_cycles(pipeline)),
                       count > 1 ? arena_printf(arena, ", with %s of the switch at %d each",
                                                counted(arena, count - 1, "reset"),
                                                pipeline->hardware.latencies[LATENCY_SWITCH])
                                 : "");
}

static void describe_size(const Pipeline *pipeline, Document *document)
{
    Arena *arena = pipeline->region->arena;
    const Cut *cut = &pipeline->cut;
    guint count = pipeline->frames->len;
    const char *passing = cut->passed > 0 ? arena_printf(arena, ", passing %s through memory",
                                                         counted(arena, cut->passed, "value"))
                                          : "";

    document_paragraph(
        document, "It runs in %s, on %s and %s%s.%s%s", counted(arena, count, "frame"),
        counted(arena, pipeline_processors(pipeline), "processor"),
        counted(arena, pipeline_sectors(pipeline), "sector"), passing,
        count == 1    ? ""
        : cut->fewest ? " No cut has fewer frames."
                      : " The graph is too large to try every cut.",
        cut->shared ? " No cut was found that gives each array of a frame a sector of "
                      "its own, so some take turns."
                    : "");
}

static void describe_look_ahead(const Pipeline *pipeline, Document *document)
{
    Arena *arena = pipeline->region->arena;
    const LookAhead *ahead = &pipeline->look_ahead;

    if (ahead->shortened > 0)
        document_paragraph(document, "Look-ahead of %s has rewritten %s%s.",
                           counted(arena, pipeline->hardware.look_ahead, "trip"),
                           counted(arena, ahead->shortened, "recurrence"),
                           ahead->reassociated ? ", which may change the rounding" : "");
    if (ahead->refusal)
        document_paragraph(document, "Look-ahead leaves a recurrence as it is: it %s.",
                           ahead->refusal);
    else if (ahead->shortened == 0)
        document_paragraph(document, "There is no recurrence for look-ahead to shorten.");
}

void pipeline_describe(const Pipeline *pipeline, Document *document)
{
    const Region *region = pipeline->region;
    const GPtrArray *transforms = region_transforms(region);

    document_heading(document, "%s", region_title(region));
    if (pipeline->folded && transforms->len > 0) {
        document_paragraph(document, "After %s:", listed(region->arena, transforms));
        document_code(document, block_text(region->arena, region->body));
    }
    if (pipeline->folded)
        describe_assumptions(region, document);
    if (pipeline->folded && pipeline->hardware.look_ahead > 0)
        describe_look_ahead(pipeline, document);
    if (!pipeline->verdict.allowed) {
        document_paragraph(document, "It cannot run on the machine: at line %d, %s.",
                           verdict_line(pipeline->verdict, region->source),
                           pipeline->verdict.reason);
    } else if (pipeline->frames->len == 0) {
        document_paragraph(document, "It needs no frame: it stores nothing that is read later.");
    } else {
        describe_size(pipeline, document);
        pipeline_describe_frames(pipeline, document);
    }
    if (pipeline->simulation)
        simulation_describe(pipeline->simulation, document);
}

/* ---- Graphs by themselves ---- */

static void describe_graph(const Computation *graph, Document *document)
{
    Named named = graph_named(graph, "#");
    Table *table = document_table(document);

    table_row(table, "Node", "Does", NULL);
    for (guint i = 0; i < graph->nodes->len; i++) {
        const Node *node = graph->nodes->pdata[i];
        GPtrArray *carried = arena_list(graph->arena);

        for (const Operand *input = node->inputs; input < node->inputs + node->count; input++)
            if (input->distance > 0)
                g_ptr_array_add(carried,
                                arena_printf(graph->arena, "`%s` from `%s` at distance %d",
                                             operand_name(named, *input),
                                             named.names[input->node->number], input->distance));
        if (!node_is_timed(node))
            continue;
        table_row(table, node->kind == NODE_OPERATION ? named.names[i] : "", NULL);
        table_cell(table, "`%s`%s%s", node_action(named, node), carried->len > 0 ? ", with " : "",
                   listed(graph->arena, carried));
    }
    for (guint i = 0; i < graph->precedences->len; i++) {
        Precedence at = g_array_index(graph->precedences, Precedence, i);

        document_item(document, "The %s of `%s` waits for the %s of `%s`, at distance %d.",
                      node_kind_name(at.to), named.names[at.to->number], node_kind_name(at.from),
                      named.names[at.from->number], at.distance);
    }
}

void views_describe(const GArray *views, Document *document)
{
    for (guint i = 0; i < views->len; i++) {
        const View *view = &g_array_index(views, View, i);

        document_heading(document, "%s", view->title);
        if (view->graph)
            describe_graph(view->graph, document);
        else
            document_paragraph(document, "It has no graph: %s.", view->reason);
    }
}
