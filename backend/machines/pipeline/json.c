/* Pipelines and computation graphs as JSON, in the form that docs/pipeline.md gives. */
#include "backend/page/json.h"
#include "backend/machines/pipeline/report.h"
#include "backend/machines/words.h"

static json_t *node_json(Named named, const Node *node)
{
    return json_pack("{s:s, s:o, s:o}", "kind", node_kind_name(node), "name",
                     json_text(named.names[node->number]), "symbol",
                     json_text(node_symbol(named, node)));
}

static json_t *arc_json(Named named, const Node *node, int input)
{
    Operand operand = node->inputs[input];

    return json_pack("{s:i, s:i, s:i, s:o, s:i}", "from", operand.node->number, "to", node->number,
                     "input", input + 1, "operand", json_text(operand_name(named, operand)),
                     "distance", operand.distance);
}

static json_t *precedences_json(const Computation *graph)
{
    json_t *precedences = json_array();

    for (guint i = 0; i < graph->precedences->len; i++) {
        Precedence at = g_array_index(graph->precedences, Precedence, i);

        json_array_append_new(precedences, json_pack("{s:i, s:i, s:i}", "from", at.from->number,
                                                     "to", at.to->number, "distance", at.distance));
    }
    return precedences;
}

static json_t *graph_json(const Computation *graph)
{
    Named named = graph_named(graph, "#");
    json_t *nodes = json_array(), *arcs = json_array();

    for (guint i = 0; i < graph->nodes->len; i++) {
        const Node *node = graph->nodes->pdata[i];

        json_array_append_new(nodes, node_json(named, node));
        for (int j = 0; j < node->count; j++)
            json_array_append_new(arcs, arc_json(named, node, j));
    }
    return json_pack("{s:o, s:o, s:o}", "nodes", nodes, "arcs", arcs, "precedences",
                     precedences_json(graph));
}

void views_json(const GArray *views, GString *out)
{
    json_t *graphs = json_array();

    for (guint i = 0; i < views->len; i++) {
        const View *view = &g_array_index(views, View, i);
        json_t *whole = json_pack("{s:o}", "title", json_text(view->title));

        json_object_update_new(whole, view->graph
                                          ? graph_json(view->graph)
                                          : json_pack("{s:o}", "reason", json_text(view->reason)));
        json_array_append_new(graphs, whole);
    }
    json_print(out, json_pack("{s:o}", "graphs", graphs));
}

/* ---- Pipelines ---- */

static json_t *cycles_json(Cycles cycles)
{
    return json_pack("{s:I, s:I}", "per_trip", (json_int_t)cycles.per_trip, "constant",
                     (json_int_t)cycles.constant);
}

static json_t *bottleneck_json(const Bottleneck *bottleneck)
{
    if (!bottleneck->cycle)
        return bottleneck->accesses > 0 ? json_pack("{s:i, s:i}", "sector", bottleneck->sector,
                                                    "accesses", bottleneck->accesses)
                                        : json_null();

    json_t *cycle = json_array();

    for (guint i = 0; i < bottleneck->cycle->len; i++)
        json_array_append_new(cycle,
                              json_integer(((const Node *)bottleneck->cycle->pdata[i])->number));
    return json_pack("{s:o, s:i, s:i}", "cycle", cycle, "latency", bottleneck->latency, "distance",
                     bottleneck->distance);
}

static json_t *frame_json(const Hardware *hardware, const Frame *frame)
{
    Named named = graph_named(frame->graph, "P");
    json_t *nodes = json_array(), *arcs = json_array(), *buffers = json_array();

    for (guint i = 0; i < frame->graph->nodes->len; i++) {
        const Node *node = frame->graph->nodes->pdata[i];
        json_t *unit = node_json(named, node);

        if (node_is_timed(node))
            json_object_update_new(
                unit, json_pack("{s:i, s:i}", node->kind == NODE_OPERATION ? "processor" : "sector",
                                frame->units[i], "start", frame->starts[i]));
        json_array_append_new(nodes, unit);
        for (int j = 0; j < node->count; j++) {
            json_t *arc = arc_json(named, node, j);
            int delay = frame_delay(hardware, frame, node, j);

            json_object_set_new(arc, "delay", json_integer(delay));
            json_array_append_new(arcs, arc);
            if (delay > 0 || node->inputs[j].node->kind == NODE_READ)
                json_array_append_new(buffers,
                                      json_pack("{s:O, s:i}", "operand",
                                                json_object_get(arc, "operand"), "delay", delay));
        }
    }
    return json_pack("{s:i, s:o, s:o, s:o, s:o, s:o, s:o}", "interval", frame->interval, "bound",
                     bottleneck_json(&frame->bottleneck), "cycles",
                     cycles_json(frame_cycles(frame)), "buffers", buffers, "nodes", nodes, "switch",
                     arcs, "precedences", precedences_json(frame->graph));
}

static json_t *pipeline_json(const Pipeline *pipeline)
{
    json_t *whole = region_json(pipeline->region), *frames = json_array();
    bool runs = pipeline->verdict.allowed;

    for (guint i = 0; i < pipeline->frames->len; i++)
        json_array_append_new(frames, frame_json(&pipeline->hardware, pipeline->frames->pdata[i]));
    json_object_set_new(whole, "runs", json_boolean(runs));
    if (runs)
        json_object_update_new(
            whole,
            json_pack("{s:i, s:i, s:o, s:i, s:b, s:i}", "processors", pipeline_processors(pipeline),
                      "sectors", pipeline_sectors(pipeline), "cycles",
                      cycles_json(pipeline_cycles(pipeline)), "passed", pipeline->cut.passed,
                      "fewest", pipeline->cut.fewest, "shortened", pipeline->look_ahead.shortened));
    else
        json_object_set_new(whole, "reason", json_text(pipeline->verdict.reason));
    json_object_set_new(whole, "frames", frames);
    if (pipeline->simulation)
        json_object_set_new(whole, "simulation", simulation_json(pipeline->simulation));
    return whole;
}

void pipelines_json(const GPtrArray *pipelines, GString *out)
{
    json_t *loops = json_array();

    for (guint i = 0; i < pipelines->len; i++)
        json_array_append_new(loops, pipeline_json(pipelines->pdata[i]));
    json_print(out, json_pack("{s:o}", "loops", loops));
}
