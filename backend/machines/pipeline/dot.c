/* Pipelines and computation graphs in Graphviz's DOT. Memory is boxes and operations are round; a
 * carried arc is dashed, a precedence is dotted, and the cycle that bounds the interval is bold. */
#include "backend/machines/pipeline/report.h"

#include "backend/machines/words.h"
#include "backend/page/quote.h"

/* One graph, as a panel. */
typedef struct {
    Arena *arena;
    Sheet sheet;
    GString *out;
    guint panel;
    Named named;
    const Hardware *hardware; /* these two are NULL for a graph by itself */
    const Frame *frame;
} Drawing;

static const char sheet_style[] = "  graph [fontname=\"monospace\", fontsize=12, labeljust=l];\n"
                                  "  node [fontname=\"monospace\", fontsize=11];\n"
                                  "  edge [fontname=\"monospace\", fontsize=10];\n";

static bool is_critical(const Drawing *drawing, const Node *from, const Node *to)
{
    const GPtrArray *cycle = drawing->frame ? drawing->frame->bottleneck.cycle : NULL;

    for (guint i = 0; cycle && i < cycle->len; i++)
        if (cycle->pdata[i] == from && cycle->pdata[(i + 1) % cycle->len] == to)
            return true;
    return false;
}

static void draw_node(const Drawing *drawing, const Node *node)
{
    static const char *const shapes[] = {
        [NODE_CONSTANT] = "shape=plaintext",
        [NODE_INDEX] = "shape=plaintext",
        [NODE_READ] = "shape=box, style=filled, fillcolor=\"#e3effb\"",
        [NODE_OPERATION] = "shape=ellipse, style=filled, fillcolor=\"#fff0b3\"",
        [NODE_WRITE] = "shape=box, style=filled, fillcolor=\"#dff3e4\", peripheries=2",
        [NODE_RESULT] = "shape=box, style=filled, fillcolor=\"#dff3e4\", peripheries=2",
    };
    const Frame *frame = drawing->frame;
    const char *label = node_symbol(drawing->named, node);

    if (frame && node_is_timed(node))
        label = arena_printf(drawing->arena, "%s%s\n%s%d, cycle %d", label,
                             node->kind == NODE_RESULT ? ", at the end" : "",
                             node->kind == NODE_OPERATION ? "P" : "sector ",
                             frame->units[node->number], frame->starts[node->number]);
    g_string_append_printf(drawing->out, "  n%u_%d [label=%s, %s];\n", drawing->panel, node->number,
                           dot_quoted(drawing->arena, label), shapes[node->kind]);
}

/* An arc back to an earlier node is given the other way round. To leave it out of the ranking would
 * put labelled edges within a rank, on which dot crashes. */
static void draw_edge(const Drawing *drawing, Precedence ends, const char *style, GString *label)
{
    bool back =
        ends.distance > 0 && ends.from->kind != NODE_READ && ends.from->number > ends.to->number;

    if (ends.distance > 0)
        g_string_append_printf(label, "%s distance %d ", label->len > 0 ? "\n" : "", ends.distance);
    g_string_append_printf(
        drawing->out, "  n%u_%d -> n%u_%d [label=%s, style=%s%s%s];\n", drawing->panel,
        (back ? ends.to : ends.from)->number, drawing->panel, (back ? ends.from : ends.to)->number,
        dot_quoted(drawing->arena, label->str), style, back ? ", dir=back" : "",
        is_critical(drawing, ends.from, ends.to) ? ", color=\"#b3261e\", penwidth=2.2" : "");
}

static bool has_ordered_operands(const Node *node)
{
    const Expr *expr = node->expr;

    if (node->kind != NODE_OPERATION || node->count < 2)
        return false;
    if (expr->kind == EXPR_INTRINSIC)
        return expr->intrinsic != INTRINSIC_MAX && expr->intrinsic != INTRINSIC_MIN;
    return expr->kind != EXPR_BINARY || (expr->op != OP_ADD && expr->op != OP_MULTIPLY &&
                                         expr->op != OP_AND && expr->op != OP_OR);
}

static void draw_arc(const Drawing *drawing, Node *node, int index)
{
    Operand input = node->inputs[index];
    GString *label = arena_string(drawing->arena);
    int delay = drawing->frame ? frame_delay(drawing->hardware, drawing->frame, node, index) : 0;

    if (has_ordered_operands(node))
        g_string_append_printf(label, " (%d)", index + 1);
    if (input.distance > 0 && input.text)
        g_string_append_printf(label, " %s", operand_name(drawing->named, input));
    else if (node_stores(node) && index > 0)
        g_string_append(label, node->masked && index == 1 ? " mask" : " subscript");
    if (delay > 0)
        g_string_append_printf(label, "%s delay %d ", label->len > 0 ? "\n" : "", delay);
    draw_edge(drawing, (Precedence){input.node, node, input.distance},
              input.distance > 0 ? "dashed" : "solid", label);
}

/* Without a graph it draws the title alone. */
static void draw_panel(Drawing *drawing, const char *title, const Computation *graph)
{
    drawing->out = sheet_add_panel(drawing->sheet, title);
    drawing->panel++;
    if (!graph || graph->nodes->len == 0)
        g_string_append_printf(drawing->out, "  n%u [style=invis];\n", drawing->panel);
    if (graph)
        drawing->named = graph_named(graph, "P");
    for (guint i = 0; graph && i < graph->nodes->len; i++) {
        Node *node = graph->nodes->pdata[i];

        draw_node(drawing, node);
        for (int j = 0; j < node->count; j++)
            draw_arc(drawing, node, j);
    }
    for (guint i = 0; graph && i < graph->precedences->len; i++)
        draw_edge(drawing, g_array_index(graph->precedences, Precedence, i), "dotted",
                  arena_string(drawing->arena));
}

Sheet views_drawn(Arena *arena, const GArray *views)
{
    Drawing drawing = {arena, .sheet = sheet_new(arena, "pipeline", sheet_style)};

    for (guint i = 0; i < views->len; i++) {
        const View *view = &g_array_index(views, View, i);

        draw_panel(&drawing,
                   view->graph ? view->title
                               : arena_printf(arena, "%s\n%s", view->title, view->reason),
                   view->graph);
    }
    return drawing.sheet;
}

Sheet pipelines_drawn(Arena *arena, const GPtrArray *pipelines)
{
    Drawing drawing = {arena, .sheet = sheet_new(arena, "pipeline", sheet_style)};

    for (guint i = 0; i < pipelines->len; i++) {
        const Pipeline *pipeline = pipelines->pdata[i];
        const char *title = region_title(pipeline->region);

        drawing.hardware = &pipeline->hardware;
        drawing.frame = NULL;
        if (pipeline->frames->len == 0)
            draw_panel(&drawing,
                       arena_printf(arena, "%s\n%s", title,
                                    pipeline->verdict.allowed ? "needs no frame"
                                                              : "cannot run on the machine"),
                       pipeline->folded);
        for (guint j = 0; j < pipeline->frames->len; j++) {
            drawing.frame = pipeline->frames->pdata[j];
            draw_panel(&drawing,
                       arena_printf(arena, "%s\nframe %u of %u: interval %d, %s cycles", title,
                                    j + 1, pipeline->frames->len, drawing.frame->interval,
                                    cycles_text(arena, frame_cycles(drawing.frame))),
                       drawing.frame->graph);
        }
    }
    return drawing.sheet;
}
